import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import siphon.exam.Exam;

/// Each test collects a snapshot of what `Graphs` has made, and then walks the copies and the originals side by side.
class Tests {
    /// A reference that is still to be checked.
    ///
    /// @param holder null for a root
    /// @param offset in the holder, or the root's index
    /// @param target what it led to before the collection
    /// @param address what it holds now
    private record Reference(Snapshot.Original holder, int offset, Snapshot.Original target, int address) {
        @Override
        public String toString() {
            return holder == null ? "root " + offset : "the reference at offset " + offset + " in a " + holder.type();
        }
    }

    private final Exam exam;
    private final boolean deduplicates;
    private final Snapshot snapshot;
    private final Deque<Reference> pending = new ArrayDeque<>();
    /// For each text, the one array that stands for all that have it.
    private final Map<String, Snapshot.Original> texts = new HashMap<>();
    /// By address, whether a copy has been found there.
    private final boolean[] isTaken;
    private int end;
    private int used;

    private Tests(Exam exam, boolean deduplicates) {
        this.exam = exam;
        this.deduplicates = deduplicates;
        this.snapshot = new Snapshot(exam, Graphs.roots, Graphs.garbage);
        this.isTaken = new boolean[snapshot.heap.memory().length];
    }

    static void trees(Exam exam) {
        Graphs.trees();
        new Tests(exam, false).collect("Graphs.trees");
    }

    static void sharing(Exam exam) {
        Graphs.sharing();
        new Tests(exam, false).collect("Graphs.sharing");
    }

    /// This test's VM has a small stack, which a call for each node would overflow.
    static void longList(Exam exam) {
        Graphs.longList();
        new Tests(exam, false).collect("Graphs.longList");
    }

    static void deduplication(Exam exam) {
        Graphs.deduplication();
        new Tests(exam, true).collect("Graphs.deduplication");
    }

    private void collect(String builder) {
        int[] roots = new int[snapshot.roots.length];
        for (int i = 0; i < roots.length; i++) {
            roots[i] = Snapshot.addressOf(snapshot.roots[i]);
        }
        exam.step("collecting what " + builder + " made");
        end = new Collector(snapshot.heap, deduplicates).collect(roots);

        for (int i = 0; i < roots.length; i++) {
            pending.add(new Reference(null, i, snapshot.roots[i], roots[i]));
        }
        while (!pending.isEmpty()) {
            check(pending.remove());
        }
        exam.expect(end - snapshot.heap.toSpace(), used, "the bytes in use after collecting what %s made", builder);
    }

    private void check(Reference reference) {
        Heap heap = snapshot.heap;
        Snapshot.Original original = originalFor(reference);
        int address = reference.address;
        if (original == null) {
            if (address != 0) {
                exam.fail("%s was null, and is now %s", reference, address);
            }
        } else if (address < heap.toSpace() || (long) address + original.bytes.length > Math.min(end, isTaken.length)) {
            exam.fail("%s is %s, but the copies are from %s to %s", reference, address, heap.toSpace(), end);
        } else if (original.copy == 0) {
            checkCopy(reference, original);
        } else if (original.copy != address) {
            exam.fail("%s leads to a second copy of a %s", reference, original.type());
        }
    }

    private Snapshot.Original originalFor(Reference reference) {
        if (deduplicates && reference.holder != null && reference.holder.object instanceof String text) {
            texts.putIfAbsent(text, reference.target);
            return texts.get(text);
        }
        return reference.target;
    }

    private void checkCopy(Reference reference, Snapshot.Original original) {
        int copy = reference.address;
        if (isTaken[copy]) {
            exam.fail("%s leads to the copy of another %s", reference, original.type());
        }
        isTaken[copy] = true;
        original.copy = copy;
        used += original.bytes.length;

        byte[] actual = snapshot.heap.bytes(copy, original.bytes.length);
        for (int i = 0; i < original.offsets.length; i++) {
            int offset = original.offsets[i];
            pending.add(new Reference(original, offset, original.targets[i], snapshot.heap.read(copy + offset)));
            // The references are meant to differ.
            System.arraycopy(original.bytes, offset, actual, offset, Integer.BYTES);
        }
        if (!Arrays.equals(actual, original.bytes)) {
            exam.expect(actual, original.bytes, "the bytes of the %s that %s leads to", original.type(), reference);
        }
    }
}
