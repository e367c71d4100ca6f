// A hot method, called from a hot loop in a method that is entered once.
public class Hot {
    static long collatz(long n) {
        return n % 2 == 0 ? n / 2 : 3 * n + 1;
    }

    static void report(long steps) {
        System.out.println(steps);
    }

    public static void main(String[] args) {
        long steps = 0;
        for (int start = 1; start < 10_000; start++) {
            for (long n = start; n != 1; n = collatz(n)) steps++;
        }
        report(steps);
    }
}
