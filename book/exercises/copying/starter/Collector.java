/// A copying collector. Each instance makes one collection.
public class Collector {
    private final Heap heap;
    private final boolean deduplicates;
    /// Where the next copy goes.
    private int free;

    public Collector(Heap heap, boolean deduplicates) {
        this.heap = heap;
        this.deduplicates = deduplicates;
        this.free = heap.toSpace();
    }

    /// Copies what the roots reach to the start of the to-space, with no gaps, and updates the roots. Gives the first free
    /// address. The from-space may be written over.
    public int collect(int[] roots) {
        // To do: copy the object that each root leads to, and put the copy's address in the root.
        return free;
    }
}
