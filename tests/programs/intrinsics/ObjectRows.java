// The rows for Unsafe, and for questions about objects and classes.
// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.misc.Unsafe;

public class ObjectRows {
    static final Unsafe U = Unsafe.getUnsafe();
    static final Random random = new Random(4);
    static final long[] EDGES = {0, 1, -1, 0x80, 0x8000, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};

    interface Question {
        long ask(int turn) throws Throwable;
    }

    static void repeat(String name, Question question) {
        long sum = 0;
        for (int turn = 0; turn < 400; turn++) {
            try {
                sum = sum * 1_000_003 + question.ask(turn);
            } catch (NullPointerException | NegativeArraySizeException | IllegalArgumentException e) {
                sum = sum * 1_000_003 + e.getClass().getName().hashCode();
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            sum ^= sum >>> 29;
        }
        System.out.println(name + " " + sum);
    }

    interface Access {
        long run(Object object, long offset, long value);
    }

    /** In an array and off the heap, and seeing the bytes around too. */
    static void access(String name, Access access) {
        long[] array = {-1, -1, -1};
        long address = U.allocateMemory(24);
        U.setMemory(address, 24, (byte) -1);
        repeat(name, turn -> {
            long value = turn % 2 == 0 ? EDGES[turn % EDGES.length] : random.nextLong();
            return access.run(array, Unsafe.ARRAY_LONG_BASE_OFFSET + 8, value) + Arrays.hashCode(array)
                    + 31 * access.run(null, address + 8, value) + U.getLong(address + 8) + U.getLong(address + 16);
        });
        U.freeMemory(address);
    }

    static void primitives() {
        access("Boolean", (o, at, v) -> { U.putBoolean(o, at, (v & 1) != 0); return U.getBoolean(o, at) ? 1 : 0; });
        access("BooleanVolatile", (o, at, v) -> { U.putBooleanVolatile(o, at, (v & 1) != 0); return U.getBooleanVolatile(o, at) ? 1 : 0; });
        access("Byte", (o, at, v) -> { U.putByte(o, at, (byte) v); return U.getByte(o, at); });
        access("ByteVolatile", (o, at, v) -> { U.putByteVolatile(o, at, (byte) v); return U.getByteVolatile(o, at); });
        access("Char", (o, at, v) -> { U.putChar(o, at, (char) v); return U.getChar(o, at); });
        access("CharVolatile", (o, at, v) -> { U.putCharVolatile(o, at, (char) v); return U.getCharVolatile(o, at); });
        access("CharUnaligned", (o, at, v) -> { U.putCharUnaligned(o, at + 1, (char) v); return U.getCharUnaligned(o, at + 1); });
        access("Short", (o, at, v) -> { U.putShort(o, at, (short) v); return U.getShort(o, at); });
        access("ShortVolatile", (o, at, v) -> { U.putShortVolatile(o, at, (short) v); return U.getShortVolatile(o, at); });
        access("ShortUnaligned", (o, at, v) -> { U.putShortUnaligned(o, at + 1, (short) v); return U.getShortUnaligned(o, at + 1); });
        access("Int", (o, at, v) -> { U.putInt(o, at, (int) v); return U.getInt(o, at); });
        access("IntVolatile", (o, at, v) -> { U.putIntVolatile(o, at, (int) v); return U.getIntVolatile(o, at); });
        access("IntUnaligned", (o, at, v) -> { U.putIntUnaligned(o, at + 1, (int) v); return U.getIntUnaligned(o, at + 1); });
        access("Long", (o, at, v) -> { U.putLong(o, at, v); return U.getLong(o, at); });
        access("LongVolatile", (o, at, v) -> { U.putLongVolatile(o, at, v); return U.getLongVolatile(o, at); });
        access("LongUnaligned", (o, at, v) -> { U.putLongUnaligned(o, at + 1, v); return U.getLongUnaligned(o, at + 1); });
        access("Float", (o, at, v) -> { U.putFloat(o, at, v); return (long) U.getFloat(o, at); });
        access("FloatVolatile", (o, at, v) -> { U.putFloatVolatile(o, at, v); return (long) U.getFloatVolatile(o, at); });
        access("Double", (o, at, v) -> { U.putDouble(o, at, v); return (long) U.getDouble(o, at); });
        access("DoubleVolatile", (o, at, v) -> { U.putDoubleVolatile(o, at, v); return (long) U.getDoubleVolatile(o, at); });
        access("set int", (o, at, v) -> U.compareAndSetInt(o, at, U.getInt(o, at) + (int) (v & 1), (int) v) ? 1 : 0);
        access("set long", (o, at, v) -> U.compareAndSetLong(o, at, U.getLong(o, at) + (v << 63), v) ? 1 : 0);
        access("exchange int", (o, at, v) -> U.compareAndExchangeInt(o, at, U.getInt(o, at) + (int) (v & 1), (int) v));
        access("exchange long", (o, at, v) -> U.compareAndExchangeLong(o, at, U.getLong(o, at) + (v << 63), v));
        access("swap int", (o, at, v) -> U.getAndSetInt(o, at, (int) v));
        access("swap long", (o, at, v) -> U.getAndSetLong(o, at, v));
        access("add int", (o, at, v) -> U.getAndAddInt(o, at, (int) v));
        access("add long", (o, at, v) -> { U.fullFence(); return U.getAndAddLong(o, at, v); });
    }

    static Object garbage;

    interface Update {
        Object run(Object object, long offset, Object old, Object value);
    }

    /** The array is old and the values are young, so only the write barrier keeps them alive. */
    static void update(String name, Update update) {
        Object[] slots = new Object[400 * 128];
        System.gc();
        repeat(name, turn -> {
            int index = turn / 2 * 128;
            long offset = Unsafe.ARRAY_OBJECT_BASE_OFFSET + index * Unsafe.ARRAY_OBJECT_INDEX_SCALE;
            garbage = new byte[200_000];
            Object result = update.run(slots, offset, turn % 3 == 0 ? "other" : slots[index], Integer.toString(turn));
            return String.valueOf(result).hashCode() + String.valueOf(slots[turn / 4 * 128]).hashCode();
        });
    }

    static void references() {
        update("plain", (o, at, old, v) -> { U.putReference(o, at, v); return U.getReference(o, at); });
        update("volatile", (o, at, old, v) -> { U.putReferenceVolatile(o, at, v); return U.getReferenceVolatile(o, at); });
        update("set", (o, at, old, v) -> U.compareAndSetReference(o, at, old, v));
        update("exchange", (o, at, old, v) -> U.compareAndExchangeReference(o, at, old, v));
        update("swap", (o, at, old, v) -> U.getAndSetReference(o, at, v));
    }

    static final class Plain {
        int field = 7;

        int inheritedHash() {
            return super.hashCode();
        }
    }

    static final Object[] OBJECTS = {
        "text", 1, new Object(), new int[0], new String[0], new int[0][], new ArrayList<>(), new Plain(), null
    };
    static final Class<?>[] CLASSES = {
        Object.class, String.class, Number.class, List.class, Serializable.class, Object[].class, int[].class,
        Comparable[].class, int.class, void.class, Plain.class
    };

    static boolean isEven(int value) {
        return value % 2 == 0;
    }

    static final MethodHandle CHOICE;

    static {
        try {
            MethodType type = MethodType.methodType(boolean.class, int.class);
            MethodHandle other = MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0, int.class);
            MethodHandle test = MethodHandles.lookup().findStatic(ObjectRows.class, "isEven", type);
            CHOICE = MethodHandles.guardWithTest(test, MethodHandles.identity(int.class), other);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void queries() {
        repeat("class", turn -> OBJECTS[turn % 8].getClass().getName().hashCode());
        repeat("instance", turn -> CLASSES[turn % 11].isInstance(OBJECTS[turn % 9]) ? 1 : 0);
        repeat("constant class", turn -> Serializable.class.isInstance(OBJECTS[turn % 9]) ? 1 : 0);
        repeat("assignable", turn -> CLASSES[turn % 11].isAssignableFrom(turn > 390 ? null : CLASSES[turn / 11 % 11]) ? 1 : 0);
        repeat("hash", turn -> {
            Plain plain = new Plain();
            int first = turn % 2 == 0 ? plain.inheritedHash() : System.identityHashCode(plain);
            synchronized (plain) {
                boolean isKept = first == System.identityHashCode(plain) && first == plain.hashCode();
                return (isKept && first > 0 ? 1 : 0) + System.identityHashCode(OBJECTS[8]);
            }
        });
        repeat("any hash", turn -> {
            Object object = OBJECTS[turn % 9];
            int hash = object.hashCode();
            return hash == System.identityHashCode(object) ? -1 : hash;
        });
        WeakReference<Object> weak = new WeakReference<>(OBJECTS[2]);
        PhantomReference<Object> phantom = new PhantomReference<>(OBJECTS[3], null);
        repeat("refers", turn -> {
            if (turn == 300) weak.clear();
            return (weak.refersTo(OBJECTS[turn % 9]) ? 1 : 0) + (phantom.refersTo(OBJECTS[turn % 9]) ? 2 : 0);
        });
        // Its method calls that of Reference with invokespecial, which tells both tiers the target.
        SoftReference<Object> soft = new SoftReference<>(OBJECTS[0]);
        repeat("referent", turn -> {
            if (turn == 300) soft.clear();
            return String.valueOf(soft.get()).hashCode();
        });
        repeat("caller", turn -> MethodHandles.lookup().lookupClass().getName().hashCode());
        long block = U.allocateMemory(200);
        repeat("copy and fill", turn -> {
            byte[] bytes = new byte[200];
            long start = Unsafe.ARRAY_BYTE_BASE_OFFSET;
            U.setMemory(block, 200, (byte) -turn);
            U.setMemory(bytes, start + turn % 7, turn % 100, (byte) turn);
            U.copyMemory(null, block + turn % 3, bytes, start + 50, turn % 90);
            U.copyMemory(bytes, start + turn % 11, bytes, start + turn % 13, turn % 150);
            return Arrays.hashCode(bytes);
        });
        repeat("short copy", turn -> {
            char[] chars = {1, 2, 3, (char) turn, 5, 6};
            try {
                System.arraycopy(chars, turn % 2, chars, 1 - turn % 2, 4);
                System.arraycopy(chars, turn == 350 ? 7 : 6, chars, 0, 0);
                System.arraycopy(chars, 0, chars, turn == 300 ? 4 : 3, 3);
            } catch (ArrayIndexOutOfBoundsException e) {
                chars[0] += e.getMessage().length();
            }
            return Arrays.hashCode(chars);
        });
        repeat("thread", turn -> {
            LockSupport.setCurrentBlocker(OBJECTS[turn % 9]);
            boolean isBlocker = LockSupport.getBlocker(Thread.currentThread()) == OBJECTS[turn % 9];
            return Thread.currentThread().getName().hashCode() + (isBlocker ? 1 : 0);
        });
        repeat("allocate", turn -> ((Plain) U.allocateInstance(Plain.class)).field);
        repeat("new array", turn -> ((String[]) Array.newInstance(String.class, 390 - turn)).length);
        repeat("handle", turn -> (int) CHOICE.invokeExact(turn));
        repeat("reachable", turn -> {
            Object object = new Object();
            WeakReference<Object> reference = new WeakReference<>(object);
            if (turn % 100 == 0) System.gc();
            boolean isAlive = !reference.refersTo(null);
            Reference.reachabilityFence(object);
            return isAlive ? 1 : 0;
        });
    }

    static final int[] CONSTANT = {3, 1, 4, 1, 5};

    static void copies() {
        repeat("any array", turn -> {
            Class<?> component = CLASSES[turn % 9];
            Object array = Array.newInstance(component, turn == 399 ? -1 : turn == 200 ? 100_000 : turn % 70);
            return array.getClass().getName().hashCode() + Array.getLength(array);
        });
        repeat("no such array", turn -> Array.newInstance(turn < 300 ? CLASSES[turn % 2] : turn % 2 == 0 ? null : void.class, 1) != null ? 1 : 0);
        repeat("first such array", turn -> Array.newInstance(turn < 300 ? CLASSES[turn % 2] : Update.class, 1).getClass().getName().length());
        repeat("clone bytes", turn -> {
            byte[] bytes = turn == 399 ? null : new byte[turn % 100];
            random.nextBytes(bytes);
            byte[] copy = bytes.clone();
            Arrays.fill(bytes, (byte) 1);
            return Arrays.hashCode(copy);
        });
        repeat("clone longs", turn -> Arrays.hashCode(random.longs(turn % 20).toArray().clone()));
        repeat("clone constant", turn -> {
            CONSTANT[turn % 5] += turn;
            int[] copy = CONSTANT.clone();
            CONSTANT[0]++;
            return Arrays.hashCode(copy);
        });
        // The long copies are born old, and nothing else keeps their young elements alive.
        Object[][] kept = {new Object[0]};
        repeat("clone objects", turn -> {
            Object[] objects = turn % 2 == 0 ? new String[turn % 10 == 0 ? 700_000 : turn + 1] : new Object[3];
            objects[objects.length - 1] = Integer.toString(turn);
            int before = kept[0].length == 0 ? 0 : kept[0][kept[0].length - 1].hashCode();
            kept[0] = objects.clone();
            objects[objects.length - 1] = null;
            garbage = new byte[200_000];
            return before + kept[0].getClass().getName().hashCode();
        });
    }

    public static void main(String[] args) throws InterruptedException {
        primitives();
        copies();
        references();
        Thread thread = new Thread(ObjectRows::queries, "asker");
        thread.start();
        thread.join();
        virtualThreads();
    }

    static void virtualThreads() throws InterruptedException {
        ScopedValue<Integer> number = ScopedValue.newInstance();
        int[] sum = { 0 };
        for (int i = 0; i < 200; i++) {
            Runnable inner = () -> {
                Thread.currentThread().interrupt();
                sum[0] += number.get() + (Thread.interrupted() ? 1 : 0);
                Thread.yield();
                sum[0] += number.get() + (Thread.currentThread().isVirtual() ? 1 : 0);
            };
            var binding = ScopedValue.where(number, i);
            Thread.startVirtualThread(() -> binding.run(inner)).join();
        }
        System.out.println(sum[0]);
    }
}
