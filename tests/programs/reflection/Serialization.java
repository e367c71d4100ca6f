// Serialization writes the same bytes, and rebuilds objects without their constructors.
import java.io.*;
import java.util.*;

public class Serialization {
    static class Base { int fromConstructor = 5; }
    record Point(int x, double y) implements Serializable {}

    static class Node extends Base implements Serializable {
        static final List<String> INITIALIZED = new ArrayList<>();
        final Object value;
        transient int skipped = 9;
        Node next = this;

        Node(Object value) {
            this.value = value;
            fromConstructor = 6;
        }
    }

    public static void main(String[] args) throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Node(new Object[] {new Point(1, 2.5), Thread.State.NEW, new float[] {1.5f},
                    new TreeMap<>(Map.of("k", 1L))}));
        }
        System.out.println(List.of(bytes.size(), Arrays.hashCode(bytes.toByteArray())));
        System.out.println(ObjectStreamClass.lookup(Node.class).getSerialVersionUID());
        var node = (Node) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(Arrays.deepToString(
                new Object[] {node.value, node.skipped, node.fromConstructor, node.next == node}));
    }
}
