// instanceof, checkcast and aastore over deep classes, interfaces and arrays.
import java.io.Serializable;

public class TypeTests {
    interface I {}
    interface J extends I {}
    static class A {}
    static class B extends A implements J {}
    static class C extends B {}
    static class D extends C {}
    static class E extends D {}
    static class F extends E {}
    static class G extends F {}
    static class H extends G {}
    static class K extends H {}
    static class L extends K {}

    static String classify(Object o) {
        boolean[] tests = {
            o instanceof A, o instanceof I, o instanceof J, o instanceof K, o instanceof L, o instanceof Object[],
            o instanceof I[], o instanceof A[][], o instanceof int[], o instanceof Cloneable,
            o instanceof Serializable[], o instanceof String
        };
        var row = new StringBuilder();
        for (boolean test : tests) row.append(test ? '1' : '0');
        try { K k = (K) o; row.append(" K"); } catch (ClassCastException e) { row.append(" -"); }
        try { I i = (I) o; row.append(" I"); } catch (ClassCastException e) { row.append(" -"); }
        try { A[] a = (A[]) o; row.append(" A[]"); } catch (ClassCastException e) { row.append(" -"); }
        for (Object[] array : new Object[][] {new Object[1], new J[1], new Object[1][]}) {
            try { array[0] = o; row.append(" stored"); } catch (ArrayStoreException e) { row.append(" -"); }
        }
        return row.toString();
    }

    public static void main(String[] args) {
        Object[] values = {
            null, new Object(), "s", new A(), new B(), new H(), new K(), new L(), new int[0], new long[0],
            new int[0][], new A[0], new L[0], new J[0], new B[0][], new String[0]
        };
        for (int round = 0; round < 6; round++) {
            for (Object value : values) {
                String row = classify(value);
                if (round % 5 == 0) System.out.println(row);
            }
        }
    }
}
