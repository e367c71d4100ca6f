// Identity hashes, locks and interned strings stay with an object when it moves.
import java.util.*;

public class IdentityHashes {
    static Object garbage;

    public static void main(String[] args) {
        Object[] objects = new Object[900];
        int[] hashes = new int[objects.length];
        var indices = new IdentityHashMap<Object, Integer>();
        String interned = new StringBuilder("made at ").append("run time").toString().intern();
        for (int i = 0; i < objects.length; i++) {
            objects[i] = i % 3 == 0 ? new Object() : i % 3 == 1 ? new byte[i % 11] : new String("s");
            synchronized (objects[i]) {
                hashes[i] = System.identityHashCode(objects[i]);
                garbage = new byte[20_000];
                if (i % 400 == 0) System.gc();
            }
            indices.put(objects[i], i);
        }
        System.gc();
        int stable = 0, found = 0;
        var distinct = new HashSet<Integer>();
        for (int i = 0; i < objects.length; i++) {
            if (hashes[i] == System.identityHashCode(objects[i]) && hashes[i] >= 0) stable++;
            if (indices.get(objects[i]) == i) found++;
            distinct.add(hashes[i]);
        }
        System.out.println(List.of(stable, found, distinct.size() > 850, System.identityHashCode(null)));
        System.out.println(interned == "made at run time");
    }
}
