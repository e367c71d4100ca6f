/** A counted loop that is long enough to be compiled in strips. */
public class LongLoop {
    static long sum(int limit) {
        long sum = 0;
        for (int i = 0; i < limit; i++) sum = sum * 3 + i;
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(sum(6_000_000));
    }
}
