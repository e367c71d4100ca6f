// The library methods that a tier does in a few instructions, with their awkward arguments.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;

public class IntrinsicEdges {
    static final int ROUNDS = 60;
    static final double[] DOUBLES = {0.0, -0.0, 0.5, -0.5, 2.5, -3.5, 1e300, Double.MIN_VALUE, Double.NaN, -1 / 0.0};
    static final long[] LONGS = {0, 1, -1, 33, 64, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, 1L << 40};

    static long hash;
    int count;
    long total;
    boolean flag;
    Object link;

    static void mix(long value) {
        hash = hash * 31 + value;
    }

    static void mix(double value) {
        mix(Double.doubleToLongBits(value));
    }

    static void floating(double a, double b) {
        mix(Math.sqrt(a));
        mix(Math.floor(a));
        mix(Math.ceil(a));
        mix(Math.rint(a));
        mix(Math.abs(a));
        mix(Math.abs((float) a));
        mix(Math.min(a, b));
        mix(Math.max(a, b));
        mix(Math.min((float) a, (float) b));
        mix(Math.max((float) a, (float) b));
        mix(Float.intBitsToFloat(Float.floatToRawIntBits((float) a)));
    }

    static void integral(long a, long b) {
        int i = (int) a, j = (int) b;
        for (long value : new long[] {
            Math.abs(i), Math.abs(a), Math.min(i, j), Math.max(i, j), Math.min(a, b), Math.max(a, b),
            Integer.bitCount(i), Integer.numberOfLeadingZeros(i), Integer.numberOfTrailingZeros(i),
            Long.bitCount(a), Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(a),
            Integer.rotateLeft(i, j), Integer.rotateRight(i, j), Long.rotateLeft(a, j), Long.rotateRight(a, j),
        }) {
            mix(value);
        }
        try {
            mix(Objects.checkIndex(i, j));
        } catch (IndexOutOfBoundsException e) {
            mix(e.getMessage().hashCode());
        }
    }

    static VarHandle handle(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(IntrinsicEdges.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final VarHandle COUNT = handle("count", int.class);
    static final VarHandle TOTAL = handle("total", long.class);
    static final VarHandle FLAG = handle("flag", boolean.class);
    static final VarHandle LINK = handle("link", Object.class);
    static final VarHandle BYTES = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    void atomics(int n) {
        // The method behind this call has a result, and the call has none.
        COUNT.getAndAdd(this, n);
        mix((int) COUNT.compareAndExchange(this, n % 2 == 0 ? count : -1, n));
        mix(TOTAL.compareAndSet(this, n % 3 == 0 ? total : total + (1L << 32), (long) n << 33) ? total : -total);
        FLAG.setVolatile(this, n % 2 == 0);
        mix((boolean) FLAG.get(this) ? 1 : 0);
        Object old = LINK.compareAndExchange(this, link, "link " + n);
        mix(String.valueOf(old).hashCode());
        byte[] bytes = new byte[12];
        BYTES.set(bytes, n % 4, total + n);
        mix((long) BYTES.get(bytes, 1));
    }

    public static void main(String[] args) {
        for (int round = 0; round < ROUNDS; round++) {
            for (double a : DOUBLES) {
                floating(a, DOUBLES[round % DOUBLES.length]);
            }
        }
        System.out.println(hash);
        for (int round = 0; round < ROUNDS; round++) {
            for (long a : LONGS) {
                integral(a, LONGS[round % LONGS.length]);
            }
        }
        System.out.println(hash);
        IntrinsicEdges object = new IntrinsicEdges();
        for (int n = 0; n < 10 * ROUNDS; n++) {
            object.atomics(n);
        }
        System.out.println(hash);
    }
}
