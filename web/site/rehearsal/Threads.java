// Threads, locks, queues and executors.

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class Threads {
    public static void main(String[] args) throws InterruptedException, ExecutionException {
        AtomicLong total = new AtomicLong();
        Lock lock = new ReentrantLock();
        BlockingQueue<String> queue = new LinkedBlockingQueue<>();
        CountDownLatch latch = new CountDownLatch(1);
        Runnable work = () -> {
            lock.lock();
            queue.add(Thread.currentThread().getName() + total.incrementAndGet());
            lock.unlock();
            latch.countDown();
        };
        Thread thread = new Thread(work);
        thread.start();
        latch.await();
        thread.join();
        Thread.sleep(1);
        ExecutorService pool = Executors.newCachedThreadPool();
        for (Future<String> future : pool.invokeAll(List.<Callable<String>>of(queue::take))) System.out.println(future.get());
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.SECONDS);
    }
}
