// Direct buffers, heap views of another byte order, and arenas.
import java.lang.foreign.*;
import java.nio.*;
import java.util.Arrays;

public class OffHeap {
    public static void main(String[] args) {
        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.allocate(2000), ByteBuffer.allocateDirect(2000)}) {
            for (int i = 0; i < 100; i++) buffer.put((byte) i).putLong(-i * 0x0102030405L).putChar('é').putFloat(i);
            System.gc();
            int[] ints = new int[4];
            buffer.position(15).asIntBuffer().get(ints);
            System.out.println(Arrays.toString(ints));
            System.out.println(buffer.order(ByteOrder.LITTLE_ENDIAN).getLong(1486));
            System.out.println(buffer.clear().hashCode());
        }
        MemorySegment escaped;
        try (Arena arena = Arena.ofConfined()) {
            escaped = arena.allocate(24).fill((byte) 1);
            escaped.set(ValueLayout.JAVA_INT, 4, 42);
            System.out.println(Arrays.toString(escaped.toArray(ValueLayout.JAVA_INT)));
        }
        try {
            escaped.get(ValueLayout.JAVA_INT, 4);
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
    }
}
