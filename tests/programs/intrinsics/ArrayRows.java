// The rows that copy, fill, compare and hash arrays, at every short length and offset, and beyond the ends.
import java.io.Serializable;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;

public class ArrayRows {
    static final Random random = new Random(4);
    static final int LENGTH = 90;
    static final int[] EDGES = {0, 1, -1, 3, LENGTH - 1, LENGTH, LENGTH + 1, Integer.MAX_VALUE, Integer.MIN_VALUE};

    static long mix(long sum, long value) {
        sum = sum * 1_000_003 + value;
        return sum ^ sum >>> 29;
    }

    static int outcome(IntBinaryOperator operation, int from, int to) {
        try {
            return operation.applyAsInt(from, to);
        } catch (NullPointerException e) {
            return 1;
        } catch (RuntimeException e) {
            return e.toString().hashCode();
        }
    }

    /** Good ranges come first, since an exception can cost a site its intrinsic. */
    static void ranges(String name, IntBinaryOperator operation) {
        long sum = 0;
        for (int from : new int[] {9, 0, 1, 6}) {
            for (int to = from; to <= LENGTH; to++) sum = mix(sum, outcome(operation, from, to));
        }
        for (int from : EDGES) {
            for (int to : EDGES) sum = mix(sum, outcome(operation, from, to));
        }
        System.out.println(name + " " + sum);
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static ByteBuffer noise() {
        return ByteBuffer.wrap(bytes(8 * LENGTH));
    }

    static final byte[] bytes = bytes(LENGTH);
    static final boolean[] booleans = new boolean[LENGTH];
    static final char[] chars = new char[LENGTH];
    static final short[] shorts = new short[LENGTH];
    static final int[] ints = random.ints(LENGTH).toArray();
    static final long[] longs = random.longs(LENGTH).toArray();
    static final float[] floats = new float[LENGTH];
    static final double[] doubles = random.doubles(LENGTH).toArray();
    static final String[] strings = random.ints(LENGTH).mapToObj(Integer::toString).toArray(String[]::new);

    static {
        noise().asCharBuffer().get(chars);
        noise().asShortBuffer().get(shorts);
        noise().asFloatBuffer().get(floats);
        floats[20] = Float.NaN;
    }

    static int digest(Object array) {
        return Arrays.deepHashCode(new Object[] {array});
    }

    static Object copy(Object source, int from, Object destination, int to, int count) {
        System.arraycopy(source, from, destination, to, count);
        return destination;
    }

    static void copying() {
        ranges("bytes up", (from, to) -> {
            byte[] both = bytes.clone();
            System.arraycopy(both, 0, both, from, to - from);
            return digest(both);
        });
        ranges("bytes down", (from, to) -> {
            byte[] both = bytes.clone();
            System.arraycopy(both, from, both, 0, to - from);
            return digest(both);
        });
        Object[] mixed = Arrays.copyOf(strings, LENGTH, Object[].class);
        mixed[5] = null;
        mixed[80] = 80;
        List<Object> sources = List.of(booleans, chars, ints, longs, strings, mixed);
        for (Object source : sources) {
            ranges("copy " + source.getClass(), (from, to) -> {
                Object destination = Array.newInstance(source.getClass().componentType(), LENGTH);
                return digest(copy(source, from, destination, LENGTH - to, to - from));
            });
        }
        ranges("widen", (from, to) -> {
            Serializable[] destination = new Serializable[LENGTH];
            System.arraycopy(strings, from, destination, from, to - from);
            return digest(destination);
        });
        String[] narrow = new String[LENGTH];
        ranges("narrow", (from, to) -> {
            int before = digest(narrow);
            Arrays.fill(narrow, null);
            System.arraycopy(mixed, from, narrow, from, to - from);
            return before;
        });
        Object[] operands = {null, "text", booleans, bytes, ints, floats, strings, new int[LENGTH][], new Integer[LENGTH]};
        for (Object source : operands) {
            long sum = 0;
            for (Object destination : operands) {
                for (int count = 0; count < 2; count++) {
                    sum = mix(sum, outcome((from, size) -> digest(copy(source, from, destination, 0, size)), 0, count));
                }
            }
            System.out.println("unlike " + sum);
        }
    }

    /** Only the write barrier keeps young objects alive that old arrays alone refer to. */
    static void barriers() {
        Object[] copied = new Object[3000], filled = new Object[3000];
        System.gc();
        long sum = 0;
        for (int round = 0; round < 120; round++) {
            int count = round % 3 == 0 ? 400 : round % 20, at = random.nextInt(copied.length - count);
            String[] young = new String[count];
            for (int i = 0; i < count; i++) young[i] = Integer.toString(round + i);
            System.arraycopy(young, 0, copied, at, count);
            Arrays.fill(filled, at, at + count, Integer.toString(round));
            young = null;
            for (int i = 0; i < 16; i++) garbage = new byte[60_000];
            if (round % 30 == 29) sum = mix(sum, digest(copied) + digest(filled));
        }
        System.out.println("barriers " + sum);
    }

    static Object garbage;

    static void filling() {
        ranges("boolean", (from, to) -> { var a = booleans.clone(); Arrays.fill(a, from, to, true); return digest(a); });
        ranges("byte", (from, to) -> { var a = bytes.clone(); Arrays.fill(a, from, to, (byte) -to); return digest(a); });
        ranges("char", (from, to) -> { var a = chars.clone(); Arrays.fill(a, from, to, (char) -to); return digest(a); });
        ranges("short", (from, to) -> { var a = shorts.clone(); Arrays.fill(a, from, to, (short) -to); return digest(a); });
        ranges("int", (from, to) -> { var a = ints.clone(); Arrays.fill(a, from, to, -to); return digest(a); });
        ranges("long", (from, to) -> { var a = longs.clone(); Arrays.fill(a, from, to, -to); return digest(a); });
        ranges("float", (from, to) -> { var a = floats.clone(); Arrays.fill(a, from, to, to / 7f); return digest(a); });
        ranges("double", (from, to) -> { var a = doubles.clone(); Arrays.fill(a, from, to, to / 7d); return digest(a); });
        ranges("reference", (from, to) -> {
            Object[] a = strings.clone();
            Arrays.fill(a, from, to, from == 6 ? to : "text");
            return digest(a);
        });
        ranges("whole", (from, to) -> {
            int n = to & 63;
            // Neighbours in memory, so that one filled too far would spoil the next.
            var z = new boolean[n]; var b = new byte[n]; var c = new char[n]; var s = new short[n];
            var i = new int[n]; var j = new long[n]; var f = new float[n]; var d = new double[n];
            Object[] o = from < 0 ? null : new String[n];
            Arrays.fill(z, true); Arrays.fill(b, (byte) -to); Arrays.fill(c, (char) -to); Arrays.fill(s, (short) -to);
            Arrays.fill(i, -to); Arrays.fill(j, -to); Arrays.fill(f, to / 7f); Arrays.fill(d, to / 7d);
            Arrays.fill(o, from == 3 ? to : "text");
            return digest(new Object[] {z, b, c, s, i, j, f, d, o});
        });
    }

    static void comparing() {
        ranges("mismatch bytes", (from, to) -> {
            byte[] other = bytes.clone();
            other[random.nextInt(LENGTH)] ^= 1 << random.nextInt(8);
            ByteBuffer direct = ByteBuffer.allocateDirect(LENGTH).put(other).limit(to).position(from);
            return 100 * Arrays.mismatch(bytes, from, to, other, from, to)
                    + direct.mismatch(ByteBuffer.wrap(bytes, from, to - from));
        });
        ranges("mismatch chars", (from, to) -> {
            char[] other = chars.clone();
            other[random.nextInt(LENGTH)] ^= 1 << random.nextInt(16);
            return Arrays.mismatch(chars, from, to, other, from, to);
        });
        ranges("mismatch floats", (from, to) -> {
            float[] other = floats.clone();
            other[20] = Float.intBitsToFloat(0x7fc00001);
            other[random.nextInt(LENGTH)] = 1;
            return Arrays.mismatch(floats, from, to, other, from, to);
        });
        ranges("mismatch longs", (from, to) -> {
            long[] other = longs.clone();
            other[random.nextInt(LENGTH)] ^= 1L << random.nextInt(64);
            return Arrays.mismatch(longs, from, to, other, from, to);
        });
        ranges("hash bytes", (from, to) -> Arrays.hashCode(Arrays.copyOf(bytes, to & 127)));
        ranges("hash chars", (from, to) -> Arrays.hashCode(Arrays.copyOf(chars, to & 127)));
        ranges("hash shorts", (from, to) -> Arrays.hashCode(Arrays.copyOf(shorts, to & 127)));
        ranges("hash ints", (from, to) -> Arrays.hashCode(Arrays.copyOf(ints, to & 127)));
        ranges("length", (from, to) -> Array.getLength(from < 0 ? null : from == 3 ? "text" : new long[to & 127]));
    }

    public static void main(String[] args) {
        barriers();
        filling();
        comparing();
        copying();
    }
}
