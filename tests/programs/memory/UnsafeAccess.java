// options: --sun-misc-unsafe-memory-access=allow
// Libraries reach into objects, statics and raw memory with sun.misc.Unsafe.
import java.lang.reflect.Field;
import java.nio.*;
import java.util.Arrays;
import sun.misc.Unsafe;

@SuppressWarnings("removal")
public class UnsafeAccess {
    static class Cell { byte small = 1; long large = 2; Object link; char letter = 'c'; static Object shared; static double real = 1.5; }
    abstract static class Shape {}

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);

        Cell cell = (Cell) unsafe.allocateInstance(Cell.class);
        long large = unsafe.objectFieldOffset(Cell.class.getDeclaredField("large")), link = unsafe.objectFieldOffset(Cell.class.getDeclaredField("link"));
        System.out.println(cell.small + " " + unsafe.compareAndSwapLong(cell, large, 0, -1) + " " + unsafe.getAndAddLong(cell, large, 1L << 40) + " " + cell.large);
        Field shared = Cell.class.getDeclaredField("shared"), real = Cell.class.getDeclaredField("real");
        System.out.println(unsafe.getDouble(unsafe.staticFieldBase(real), unsafe.staticFieldOffset(real)));
        // Young objects that only an old object and a static hold must survive collections.
        System.gc();
        unsafe.putObject(cell, link, new int[] {4});
        unsafe.putObjectVolatile(unsafe.staticFieldBase(shared), unsafe.staticFieldOffset(shared), new int[] {5});
        for (int i = 0; i < 1000; i++) args = new String[20_000];
        System.out.println(((int[]) cell.link)[0] + " " + ((int[]) Cell.shared)[0]);

        long address = unsafe.allocateMemory(16);
        unsafe.setMemory(address, 16, (byte) 0x11);
        unsafe.putShort(address + 3, (short) -2);
        address = unsafe.reallocateMemory(address, 1 << 20);
        int[] words = new int[3];
        unsafe.copyMemory(null, address, words, Unsafe.ARRAY_INT_BASE_OFFSET + Unsafe.ARRAY_INT_INDEX_SCALE, 8);
        unsafe.freeMemory(address);
        System.out.println(Arrays.toString(words));
        var buffer = ByteBuffer.allocateDirect(64);
        buffer.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
        System.out.println(buffer.get(3) + " " + buffer.getLong(24));

        for (Class<?> type : new Class<?>[] {Shape.class, Runnable.class, int.class, int[].class, Class.class}) {
            try { unsafe.allocateInstance(type); } catch (ReflectiveOperationException e) { System.out.println(e); }
        }
        try { unsafe.allocateMemory(1L << 60); } catch (OutOfMemoryError e) { System.out.println(e); }
        try { unsafe.objectFieldOffset(shared); } catch (IllegalArgumentException e) { System.out.println(e); }
        try { unsafe.throwException(new Exception("unchecked")); } catch (Exception e) { System.out.println(e); }
    }
}
