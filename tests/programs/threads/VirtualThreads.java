// Ten thousand virtual threads are blocked at once. Scoped values stay with their thread.
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

public class VirtualThreads {
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[10_000];
        CountDownLatch started = new CountDownLatch(threads.length), gate = new CountDownLatch(1);
        var sum = new AtomicLong();
        for (int i = 0; i < threads.length; i++) {
            int number = i;
            threads[i] = Thread.startVirtualThread(() -> {
                started.countDown();
                try {
                    gate.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                sum.addAndGet(number);
            });
        }
        started.await();
        gate.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println(sum);
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            System.out.println(executor.submit(() -> ScopedValue.where(USER, "bound").call(() -> {
                Thread.sleep(1);
                return List.of(USER.get(), Thread.currentThread().isVirtual(), Thread.currentThread().isDaemon());
            })).get());
        }
        System.out.println(USER.isBound());
    }
}
