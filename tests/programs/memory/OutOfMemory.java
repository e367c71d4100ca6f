// A full heap clears soft references, then throws, and the program goes on.
// options: -Xmx32m
import java.lang.ref.SoftReference;
import java.util.*;

public class OutOfMemory {
    static String fill(int size) {
        Object[] chain = null;
        try {
            while (true) chain = new Object[] {chain, new byte[size]};
        } catch (OutOfMemoryError e) {
            chain = null;
            return e.getMessage();
        }
    }

    static String allocate(int length) {
        try {
            return String.valueOf(new long[length].length);
        } catch (OutOfMemoryError e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) {
        var cache = new ArrayList<SoftReference<byte[]>>();
        for (int i = 0; i < 50; i++) cache.add(new SoftReference<>(new byte[900_000]));
        System.out.println(fill(100_000));
        System.out.println(cache.get(49).get());
        System.out.println(fill(3_000_000));
        for (int i = 0; i < 100; i++) allocate(i);
        // The size in bytes of the second wraps around to a small number in 32 bits.
        for (int length : new int[] {10_000_000, (1 << 29) + 1, Integer.MAX_VALUE, 1_000_000}) {
            System.out.println(allocate(length));
        }
    }
}
