// Young objects that only old ones reach survive, whichever way the reference was stored.
import java.util.concurrent.atomic.*;

public class OldToYoung {
    static class Node { Object value; }

    static Object root, garbage;

    static void churn() {
        for (int i = 0; i < 40; i++) garbage = new byte[8192];
    }

    public static void main(String[] args) {
        var node = new Node();
        Object[] stored = new Object[5000], copied = new Object[5000];
        var swapped = new AtomicReference<Object>();
        var exchanged = new AtomicReferenceArray<Object>(200);
        System.gc();
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            node.value = new int[] {i};
            root = new int[] {2 * i};
            stored[i * 25] = new int[] {3 * i};
            System.arraycopy(new Object[] {new int[] {4 * i}, new int[] {i}}, 0, copied, i * 25, 2);
            swapped.compareAndSet(swapped.get(), new int[] {5 * i});
            exchanged.getAndSet(i, new int[] {6 * i});
            churn();
            sum += ((int[]) node.value)[0] + ((int[]) root)[0] + ((int[]) swapped.get())[0];
            if (i == 100) System.gc();
        }
        System.out.println(sum);
        for (Object[] array : new Object[][] {stored, copied, stored.clone()}) {
            churn();
            sum = 0;
            for (Object element : array) if (element != null) sum = sum * 3 + ((int[]) element)[0];
            System.out.println(sum);
        }
        for (int i = 0; i < 200; i += 50) System.out.println(((int[]) exchanged.get(i))[0]);
    }
}
