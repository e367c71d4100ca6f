// The collector clears a weak reference without a store that a compiler can see, so each `get` must load again.
import java.lang.ref.WeakReference;

public class PolledReferent {
    static byte[] garbage;

    static boolean isCleared(WeakReference<Object> reference, int tries) {
        for (int i = 0; i < tries; i++) {
            if (reference.get() == null) return true;
            garbage = new byte[4000];
        }
        return false;
    }

    public static void main(String[] args) {
        var held = new WeakReference<Object>(PolledReferent.class);
        var cleared = new WeakReference<Object>(null);
        int count = 0;
        for (int i = 0; i < 200; i++) {
            count += isCleared(i % 2 == 0 ? held : cleared, 4) ? 1 : 0;
        }
        System.out.println(count);
        System.out.println(isCleared(new WeakReference<>(new Object()), 500_000));
    }
}
