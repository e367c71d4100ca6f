/// Run has your tier compile these methods, and the Compilation view shows its Wasm. Copy in your costliest program.
public class Main {
    static int square(int x) {
        return x * x;
    }

    static int run(int n) {
        int[] values = new int[n];
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            values[i] = square(i + 1);
            sum += values[i] % 7;
        }
        return sum;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20; i++) {
            run(3);
        }
        System.out.println("run(100) = " + run(100));
    }
}
