// A shifted int keeps its sign when widened, and `a - b < 0` is not `a < b` once it overflows.
public class ShiftAndWiden {
    static long[] compute(int i, int shift, long a, long b) {
        return new long[] {i >> shift, i >>> shift, (long) i >>> shift, a - b < 0 ? 1 : 0, a < b ? 1 : 0};
    }

    public static void main(String[] args) {
        long now = Long.MAX_VALUE - 150, deadline = now + 200;
        int before = 0;
        for (int i = 0; i <= 300; i++, now++) {
            if (now - deadline < 0) before++;
            long[] row = compute(-1000 - i, i, now, deadline);
            if (i % 32 < 2) System.out.println(java.util.Arrays.toString(row));
        }
        System.out.println(before);
    }
}
