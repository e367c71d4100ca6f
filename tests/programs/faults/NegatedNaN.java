// With NaN, `!(a < b)` is not `a >= b`, and NaN is not infinite.
public class NegatedNaN {
    static boolean[] compare(double a, float b) {
        return new boolean[] {
            !(a < 1), !(a <= 1), !(a > 1), !(a >= 1), !(a == a), !(b < 1), !(b <= 1), !(b > 1), !(b >= 1), !(b != b),
            Double.isInfinite(a), Float.isInfinite(b), Double.isFinite(a), Float.isNaN(b)
        };
    }

    public static void main(String[] args) {
        for (int round = 0; round <= 30; round++) {
            for (float value : new float[] {Float.NaN, 1, Float.NEGATIVE_INFINITY}) {
                boolean[] row = compare(value, value);
                if (round % 30 == 0) System.out.println(java.util.Arrays.toString(row));
            }
        }
    }
}
