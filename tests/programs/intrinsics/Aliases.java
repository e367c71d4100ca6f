// One place, reached both directly and through the library's layers. Each way must see what the other has stored.
// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
// modes: -baseline -stress -java (only the optimizing tier moves loads)
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import jdk.internal.misc.Unsafe;

public class Aliases {
    static final Unsafe U = Unsafe.getUnsafe();
    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
    static final long COUNT = U.objectFieldOffset(Cell.class, "count");
    static final long ITEM = U.objectFieldOffset(Cell.class, "item");

    static int shared;

    static class Cell {
        int count;
        Object item;
    }

    static class Sealed {
        final Object item;

        Sealed(Object item) {
            this.item = item;
        }
    }

    interface Turn {
        long run(int turn) throws Exception;
    }

    static void repeat(String name, Turn action) throws Exception {
        long sum = 0;
        for (int turn = 0; turn < 200; turn++) {
            try {
                sum = sum * 31 + action.run(turn);
            } catch (IndexOutOfBoundsException | IllegalStateException | IllegalArgumentException e) {
                sum = sum * 31 + e.getClass().getName().hashCode();
            }
        }
        System.out.println(name + " " + sum);
    }

    static void fields() throws Exception {
        Cell cell = new Cell();
        repeat("field", turn -> {
            long sum = cell.count;
            U.putInt(cell, COUNT, turn);
            sum = sum * 3 + cell.count++ + U.getAndAddInt(cell, COUNT, 5);
            sum = sum * 3 + (U.compareAndSetInt(cell, COUNT, turn + 5 + turn % 2, 9) ? 1 : 0) + cell.count;
            return sum * 3 + U.compareAndExchangeInt(cell, COUNT, 9, -turn) + U.getAndSetInt(cell, COUNT, cell.count + 1);
        });
        repeat("part of a field", turn -> {
            Cell fresh = new Cell();
            fresh.count = 0x10203;
            U.putByte(fresh, COUNT + turn % 2, (byte) turn);
            U.putShort(fresh, COUNT, (short) (fresh.count + 1));
            return fresh.count;
        });
        repeat("reference", turn -> {
            Cell fresh = new Cell();
            fresh.item = "first";
            U.compareAndSetReference(fresh, ITEM, turn % 3 == 0 ? "first" : null, turn);
            return fresh.item.hashCode();
        });
        Field field = Aliases.class.getDeclaredField("shared");
        Object base = U.staticFieldBase(field);
        long offset = U.staticFieldOffset(field);
        repeat("static", turn -> {
            int before = shared;
            U.putInt(base, offset, turn * turn);
            return before * 1000L + shared;
        });
        Field sealed = Sealed.class.getDeclaredField("item");
        sealed.setAccessible(true);
        repeat("final", turn -> {
            Sealed fresh = new Sealed("first");
            sealed.set(fresh, turn);
            return fresh.item.hashCode();
        });
        repeat("atomic", turn -> {
            AtomicLong fresh = new AtomicLong(turn);
            return fresh.updateAndGet(value -> value * 7) + fresh.getAndIncrement() + fresh.get();
        });
    }

    static void newObjects() throws Exception {
        repeat("stored in a loop", turn -> {
            Cell fresh = new Cell();
            fresh.item = "first";
            Cell alias = turn % 2 == 0 ? fresh : new Cell();
            long sum = 0;
            for (int i = 0; i < 3; i++) {
                sum = sum * 7 + fresh.item.hashCode();
                alias.item = i;
            }
            return sum;
        });
        repeat("elements", turn -> {
            Object[] fresh = {"a", "b", "c"};
            fresh[turn % 3] = turn;
            long sum = fresh[1].hashCode();
            fresh[0] = "d";
            ELEMENT.setRelease(fresh, turn % 2, -turn);
            IntSupplier first = () -> fresh[0].hashCode();
            return sum * 7 + first.getAsInt();
        });
    }

    static void buffersAndSegments() throws Exception {
        byte[] bytes = new byte[32];
        ByteBuffer heap = ByteBuffer.wrap(bytes);
        repeat("heap buffer", turn -> {
            long sum = 0;
            for (heap.clear(); heap.hasRemaining(); ) {
                sum = sum * 3 + bytes[7];
                heap.putInt(turn + heap.position());
            }
            return sum + heap.getShort(turn < 150 ? 2 : turn % 33);
        });
        int[] ints = new int[8];
        MemorySegment overInts = MemorySegment.ofArray(ints);
        repeat("heap segment", turn -> {
            long sum = 0;
            for (long i = 0; i < (turn == 190 ? 9 : 8); i++) {
                sum = sum * 3 + ints[3];
                overInts.setAtIndex(JAVA_INT, i, turn);
            }
            return sum;
        });
        Arena arena = Arena.ofConfined();
        MemorySegment segment = arena.allocate(JAVA_INT, 8);
        ByteBuffer view = segment.asByteBuffer();
        repeat("native segment", turn -> {
            long sum = 0;
            for (int i = 0; i < 7; i++) {
                segment.set(JAVA_INT, 4L * i + (turn == 170 ? 2 : 0), turn + i);
                sum = sum * 3 + view.getInt(8);
                if (turn == 195 && i == 3) {
                    arena.close();
                }
            }
            return sum;
        });
    }

    public static void main(String[] args) throws Exception {
        fields();
        newObjects();
        buffersAndSegments();
    }
}
