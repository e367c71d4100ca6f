// References are cleared from the weakest rule to the strongest, and finalizers see what they need.
import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

public class Reachability {
    static final BlockingQueue<Mortal> RISEN = new LinkedBlockingQueue<>();

    static class Mortal implements Cloneable {
        final int[] part = {7};
        @SuppressWarnings("removal") @Override protected void finalize() { RISEN.add(this); }
        Object copy() throws Exception { return clone(); }
    }

    static class Stillborn extends Mortal { Stillborn() { throw new IllegalStateException(); } }

    static class Entry extends WeakReference<Object> {
        final String label;
        Entry(Object referent, String label, ReferenceQueue<Object> queue) { super(referent, queue); this.label = label; }
    }

    static <T> T collectUntil(Callable<T> poll) throws Exception {
        for (;; Thread.sleep(5)) {
            System.gc();
            T found = poll.call();
            if (found != null) return found;
        }
    }

    static void resurrection() throws Exception {
        var queue = new ReferenceQueue<Object>();
        var mortal = new Mortal();
        var weak = new WeakReference<>(mortal.part);
        var phantom = new PhantomReference<>(mortal, queue);
        mortal = null;
        mortal = collectUntil(RISEN::poll);
        System.gc();
        System.out.println(weak.get() + " " + mortal.part[0] + " " + phantom.refersTo(mortal) + " " + queue.poll());
        mortal = null;
        System.out.println((collectUntil(queue::poll) == phantom) + " " + phantom.refersTo(null) + " " + RISEN.size());
    }

    static void waysToBeBorn() throws Throwable {
        new Mortal().copy();
        Mortal.class.getDeclaredConstructor().newInstance();
        MethodHandles.lookup().findConstructor(Mortal.class, MethodType.methodType(void.class)).invoke();
        try { new Stillborn(); } catch (IllegalStateException expected) {}
        System.out.println(collectUntil(() -> RISEN.size() >= 5 ? RISEN.size() : null));
    }

    static void queues() throws Exception {
        var queue = new ReferenceQueue<Object>();
        Object kept = new Object();
        var soft = new SoftReference<>(new Object());
        var entries = List.of(new Entry(kept, "kept", queue), new Entry(soft.get(), "soft", queue), new Entry(new Object(), "cleared", queue),
                new Entry(null, "null", queue), new Entry(new Entry(kept, "inner", queue), "outer", queue));
        entries.get(2).clear();
        System.out.println(((Entry) collectUntil(queue::poll)).label + " " + queue.remove(50));
        System.out.println(entries.get(0).enqueue() + " " + entries.get(0).get() + " " + ((Entry) queue.poll()).label);
        Reference.reachabilityFence(kept);
        Reference.reachabilityFence(soft);
    }

    static void tables() throws Exception {
        var map = new WeakHashMap<Object, Integer>();
        var keys = new ArrayList<Object>();
        for (int i = 0; i < 20_000; i++) {
            Object key = new int[i % 50];
            map.put(key, i);
            if (i % 100 == 0) keys.add(key);
        }
        collectUntil(() -> map.size() == keys.size() ? map : null);
        System.out.println(keys.stream().mapToInt(map::get).sum());
        var interned = new WeakReference<>(new StringBuilder("not a ").append("literal").toString().intern());
        System.gc();
        System.out.println(interned.get());
    }

    public static void main(String[] args) throws Throwable {
        resurrection();
        waysToBeBorn();
        queues();
        tables();
    }
}
