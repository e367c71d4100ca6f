// Every conversion and every form of constant.
public class Conversions {
    static long bits(double value) { return Double.doubleToLongBits(value); }

    static long[] fromInt(int i) {
        return new long[] {(byte) i, (char) i, (short) i, i, bits((float) i), bits((double) i)};
    }

    static long[] fromLong(long l) { return new long[] {(int) l, bits((float) l), bits((double) l)}; }

    static long[] fromDouble(double d) {
        float f = (float) d;
        return new long[] {(int) d, (long) d, bits(f), (int) f, (long) f, (byte) f, (char) d};
    }

    static long[] constants() {
        int[] ints = {-1, 0, 1, 2, 3, 4, 5, -128, 127, -32768, 32767, 32768};
        float[] floats = {0f, 1f, 2f, -0f, 0.1f};
        long hash = 0;
        for (int i : ints) hash = hash * 31 + i;
        for (float f : floats) hash = hash * 31 + bits(f);
        return new long[] {
            hash, 0L, 1L, 1L << 40, bits(0.0), bits(1.0), bits(-0.0), "a\0\uD83D\uDE00".hashCode(),
            "same" == new String("same").intern() ? 1 : 0, int[][].class.getName().length()
        };
    }

    public static void main(String[] args) {
        long[] integers = {
            0, -1, 128, 0x18000, 16777217, Integer.MIN_VALUE, Integer.MAX_VALUE, (1L << 53) + 1,
            (1L << 62) + (1L << 38) + 1, Long.MIN_VALUE, Long.MAX_VALUE
        };
        double[] reals = {-0.0, -0.9, 2.5, 300.7, 0x1p31, -0x1p31 - 1, 0x1p63, -1e300, 1e-50, Double.NaN};
        for (int round = 0; round < 60; round++) {
            for (long value : integers) show(round, fromInt((int) value));
            for (long value : integers) show(round, fromLong(value));
            for (double value : reals) show(round, fromDouble(value));
            show(round, constants());
        }
    }

    static void show(int round, long[] row) {
        if (round % 59 == 0) System.out.println(java.util.Arrays.toString(row));
    }
}
