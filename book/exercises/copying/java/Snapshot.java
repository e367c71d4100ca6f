import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import siphon.exam.Exam;
import siphon.jit.BasicType;
import siphon.jit.ClassId;
import siphon.jit.Questions;

/// Copies objects out of the VM's own heap, and lays them out in a random order in a `Heap`.
class Snapshot {
    /// What one object is really like.
    static class Original {
        final Object object;
        final byte[] bytes;
        /// Those of its references.
        final int[] offsets;
        /// What each of those leads to, or null.
        final Original[] targets;
        /// In the from-space.
        int address;
        /// The address of its copy, once the test has come to that.
        int copy;

        Original(Object object, byte[] bytes, int[] offsets) {
            this.object = object;
            this.bytes = bytes;
            this.offsets = offsets;
            this.targets = new Original[offsets.length];
        }

        String type() {
            return object.getClass().getTypeName();
        }
    }

    final Original[] roots;
    final Heap heap;

    private final Exam exam;
    private final List<Original> originals = new ArrayList<>();
    private final Map<Object, Original> known = new IdentityHashMap<>();
    private final Map<Class<?>, Original> examples = new IdentityHashMap<>();

    Snapshot(Exam exam, Object[] roots, Object garbage) {
        this.exam = exam;
        this.roots = new Original[roots.length];
        for (int i = 0; i < roots.length; i++) {
            this.roots[i] = originalOf(roots[i]);
        }
        originalOf(garbage);
        for (int next = 0; next < originals.size(); next++) {
            Original original = originals.get(next);
            for (int i = 0; i < original.offsets.length; i++) {
                original.targets[i] = originalOf(exam.referenceAt(original.object, original.offsets[i]));
            }
        }
        this.heap = layOut();
    }

    static int addressOf(Original original) {
        return original == null ? 0 : original.address;
    }

    private Original originalOf(Object object) {
        if (object == null) {
            return null;
        }
        // The map gives it an identity hash, which would show in its header.
        byte[] bytes = exam.bytesOf(object);
        Original original = known.get(object);
        if (original == null) {
            original = new Original(object, bytes, exam.referenceOffsets(object));
            known.put(object, original);
            originals.add(original);
            examples.put(object.getClass(), original);
        }
        return original;
    }

    private Heap layOut() {
        Collections.shuffle(originals, exam.random());
        int end = 8 * exam.random().nextInt(1, 100);
        for (Original original : originals) {
            original.address = end;
            end += original.bytes.length;
        }
        Questions vm = exam.vm();
        ClassId string = vm.classId(String.class);
        int stringValue = vm.fieldOffset(vm.fieldNamed(string, "value").orElseThrow());
        var heap = new Heap(new byte[2 * end], end, shapes(vm), vm.class_(string).record(), stringValue);
        for (Original original : originals) {
            System.arraycopy(original.bytes, 0, heap.memory(), original.address, original.bytes.length);
            for (int i = 0; i < original.offsets.length; i++) {
                heap.write(original.address + original.offsets[i], addressOf(original.targets[i]));
            }
        }
        return heap;
    }

    private Map<Integer, Shape> shapes(Questions vm) {
        var shapes = new HashMap<Integer, Shape>();
        for (Original example : examples.values()) {
            Class<?> type = example.object.getClass();
            Shape shape;
            if (type.isArray()) {
                BasicType element = BasicType.of(type.componentType().descriptorString());
                shape = new Shape.Array(element.size(), element == BasicType.REFERENCE);
            } else {
                shape = new Shape.Instance(example.bytes.length, Arrays.stream(example.offsets).boxed().toList());
            }
            shapes.put(vm.class_(vm.classId(type)).record(), shape);
        }
        return shapes;
    }
}
