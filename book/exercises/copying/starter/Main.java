import java.util.Arrays;
import java.util.List;
import java.util.Map;

/// Collects a heap of three nodes. Two refer to each other, and one is garbage.
public class Main {
    private static final int NODE = 0x1000;
    private static final int SIZE = 16;
    private static final int NUMBER = 8;
    private static final int NEXT = 12;

    public static void main(String[] args) {
        Shape node = new Shape.Instance(SIZE, List.of(NEXT));
        var heap = new Heap(new byte[128], 64, Map.of(NODE, node), 0x2000, 8);
        addNode(heap, 16, 1, 48);
        addNode(heap, 32, 2, 16);
        addNode(heap, 48, 3, 16);
        int[] roots = {48, 0};
        show("Before", heap, roots, 16, heap.toSpace());
        int end = new Collector(heap, false).collect(roots);
        show("After", heap, roots, heap.toSpace(), end);
    }

    private static void addNode(Heap heap, int address, int number, int next) {
        heap.write(address + Heap.CLASS, NODE);
        heap.write(address + NUMBER, number);
        heap.write(address + NEXT, next);
    }

    private static void show(String when, Heap heap, int[] roots, int start, int end) {
        System.out.println(when + ", the roots are " + Arrays.toString(roots));
        for (int node = start; node < end; node += SIZE) {
            System.out.println("  at " + node + ": node " + heap.read(node + NUMBER) + " -> " + heap.read(node + NEXT));
        }
    }
}
