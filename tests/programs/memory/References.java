// Weak, soft and phantom references, their queues, and cleaners.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;

public class References {
    static Object strong = new StringBuilder("strong");

    public static void main(String[] args) throws InterruptedException {
        var queue = new ReferenceQueue<Object>();
        var kept = new WeakReference<>(strong, queue);
        var weak = new WeakReference<>(new Object(), queue);
        var phantom = new PhantomReference<>(new Object(), queue);
        var soft = new SoftReference<>(new StringBuilder("soft"));
        var behindSoft = new WeakReference<>(soft.get());
        var map = new WeakHashMap<Object, String>(Map.of(strong, "kept"));
        map.put(new Object(), "lost");
        var cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        var queued = List.of(queue.remove(), queue.remove());
        cleaned.await();
        while (map.size() > 1) Thread.sleep(1);
        System.out.println(List.of(queued.contains(weak), queued.contains(phantom), phantom.refersTo(null)));
        System.out.println(Arrays.asList(kept.get(), weak.get(), soft.get(), behindSoft.get(), queue.poll(), map));
        strong = null;
        System.gc();
        System.out.println(List.of(queue.remove() == kept, kept.refersTo(null), kept.enqueue()));
        var manual = new WeakReference<Object>("text", queue);
        System.out.println(List.of(manual.enqueue(), queue.poll() == manual, manual.refersTo(null)));
    }
}
