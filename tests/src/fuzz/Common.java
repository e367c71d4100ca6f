// What all of the fuzzer's programs inherit. It is compiled once for a batch, which saves much time.
class Common {
    /** How many more exceptions have their message and stack trace hashed, which is slow. */
    static int traces;

    static class Fault extends RuntimeException {
        final int code;

        Fault(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    /** Code that takes one of these for another class finds only addresses that are outside the memory. */
    static final class Junk {
        static final long[] ARRAY = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

        int first = -1;
        long a = -1, b = -1, c = -1, d = -1, e = -1, f = -1, g = -1, h = -1, i = -1, j = -1;
    }

    /** Arrays that are several vectors long. */
    static final class Rows {
        final int[] ints = new int[48];
        final long[] longs = new long[48];
        final float[] floats = new float[48];
        final double[] doubles = new double[48];
        final byte[] bytes = new byte[48];
        final short[] shorts = new short[48];
        final char[] chars = new char[48];
        long seed;

        Rows(long seed) {
            this.seed = seed;
            refill();
        }

        /** Gives a hash of what they held. Loops soon make them all zeros or all NaN. */
        long refill() {
            long h = 0;
            for (int i = 0; i < 48; i++) {
                h = h * 31 + ints[i] + longs[i] + hash(floats[i]) + hash(doubles[i]) + bytes[i] + shorts[i] + chars[i];
                longs[i] = seed = seed * 6364136223846793005L + 1;
                ints[i] = (int) (seed >> 30);
                floats[i] = (float) (doubles[i] = ints[i] / 1000.0);
                chars[i] = (char) (shorts[i] = (short) (seed >> 40));
                bytes[i] = (byte) (seed >> 50);
            }
            return h;
        }
    }

    /** A store that javac cannot check. */
    static void put(Object[] array, int index, Object value) {
        array[index] = value;
    }

    static long hash(long x) {
        return x;
    }

    static long hash(double x) {
        return Double.doubleToLongBits(x);
    }

    static long hash(boolean x) {
        return x ? 1 : 2;
    }

    static long hash(Throwable e) {
        long h = e instanceof Fault fault ? fault.code : e.getClass().getName().length();
        return traces > 0 ? h + trace(e) : h;
    }

    private static long trace(Throwable e) {
        traces--;
        long h = String.valueOf(e.getMessage()).hashCode();
        for (StackTraceElement frame : e.getStackTrace()) {
            if (frame.getMethodName().equals("main")) break;
            h = h * 31 + frame.getLineNumber();
        }
        return h;
    }
}
