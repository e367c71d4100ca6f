import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Leads to the work in Rust, through the native in tests.rs.
public class Collector {
    private final Heap heap;
    private final boolean deduplicates;

    public Collector(Heap heap, boolean deduplicates) {
        this.heap = heap;
        this.deduplicates = deduplicates;
    }

    public int collect(int[] roots) {
        var shapes = new ArrayList<List<Integer>>();
        for (Map.Entry<Integer, Shape> entry : heap.shapes().entrySet()) {
            shapes.add(row(entry.getKey(), entry.getValue()));
        }
        int[] numbers = {heap.toSpace(), heap.stringClass(), heap.stringValue()};
        return collect(heap.memory(), numbers, List.copyOf(shapes), roots, deduplicates);
    }

    private static native int collect(
            byte[] memory, int[] numbers, List<List<Integer>> shapes, int[] roots, boolean deduplicates);

    /// The class; and then 0, the size and the offsets, or else the size of an element and whether it is a reference.
    private static List<Integer> row(int type, Shape shape) {
        return switch (shape) {
            case Shape.Array(int elementSize, boolean hasReferences) -> List.of(type, elementSize, hasReferences ? 1 : 0);
            case Shape.Instance(int size, List<Integer> references) -> {
                var row = new ArrayList<>(List.of(type, 0, size));
                row.addAll(references);
                yield List.copyOf(row);
            }
        };
    }
}
