import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Cheney's collector. The objects between `scan` and `free` have been copied, but still refer to the from-space.
public class Collector {
    /// No class has this bit. A class word with it is the address of the object's copy.
    private static final int FORWARDED = 1;

    private final Heap heap;
    private final boolean deduplicates;
    /// Where the next copy goes.
    private int free;
    /// The copied array for each string's bytes. Two buffers are equal if their bytes are, which two arrays are not.
    private final Map<ByteBuffer, Integer> texts = new HashMap<>();

    public Collector(Heap heap, boolean deduplicates) {
        this.heap = heap;
        this.deduplicates = deduplicates;
        this.free = heap.toSpace();
    }

    /// Copies what the roots reach to the start of the to-space, with no gaps, and updates the roots. Gives the first free
    /// address. The from-space may be written over.
    public int collect(int[] roots) {
        for (int i = 0; i < roots.length; i++) {
            roots[i] = forward(roots[i]);
        }
        for (int scan = heap.toSpace(); scan < free; scan += sizeOf(scan)) {
            boolean isString = heap.read(scan + Heap.CLASS) == heap.stringClass();
            for (int offset : referencesOf(scan)) {
                int old = heap.read(scan + offset);
                boolean isText = deduplicates && isString && offset == heap.stringValue();
                heap.write(scan + offset, isText ? forwardText(old) : forward(old));
            }
        }
        return free;
    }

    /// The address of the object's copy, which is made if there is none.
    private int forward(int object) {
        if (object == 0) {
            return 0;
        }
        if ((heap.read(object + Heap.CLASS) & FORWARDED) == 0) {
            int size = sizeOf(object);
            heap.copy(object, free, size);
            heap.write(object + Heap.CLASS, free | FORWARDED);
            free += size;
        }
        return heap.read(object + Heap.CLASS) & ~FORWARDED;
    }

    /// Forwarding spoils only the class word, so the length and the bytes can still be read.
    private int forwardText(int array) {
        ByteBuffer text = ByteBuffer.wrap(heap.bytes(array + Heap.ELEMENTS, heap.read(array + Heap.LENGTH)));
        return texts.computeIfAbsent(text, _ -> forward(array));
    }

    private Shape shapeOf(int object) {
        return heap.shapes().get(heap.read(object + Heap.CLASS));
    }

    private int sizeOf(int object) {
        return switch (shapeOf(object)) {
            case Shape.Instance instance -> instance.size();
            case Shape.Array array -> (Heap.ELEMENTS + array.elementSize() * heap.read(object + Heap.LENGTH) + 7) / 8 * 8;
        };
    }

    /// Their offsets.
    private List<Integer> referencesOf(int object) {
        return switch (shapeOf(object)) {
            case Shape.Instance instance -> instance.references();
            case Shape.Array array -> {
                var offsets = new ArrayList<Integer>();
                int count = array.hasReferences() ? heap.read(object + Heap.LENGTH) : 0;
                for (int i = 0; i < count; i++) {
                    offsets.add(Heap.ELEMENTS + i * array.elementSize());
                }
                yield offsets;
            }
        };
    }
}
