// A cast of NaN or of a value out of range saturates.
public class SaturatingCasts {
    static long[] cast(float f, double d) {
        return new long[] {(int) f, (long) f, (short) f, (char) f, (int) d, (long) d, (byte) d};
    }

    public static void main(String[] args) {
        for (int round = 0; round <= 20; round++) {
            for (float f : new float[] {Float.NaN, 3e9f, -3e9f, 1e19f, -1e19f, Float.POSITIVE_INFINITY}) {
                long[] row = cast(f, f);
                if (round % 20 == 0) System.out.println(java.util.Arrays.toString(row));
            }
        }
    }
}
