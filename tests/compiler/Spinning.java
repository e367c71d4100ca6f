import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.IntToLongFunction;

/** Prints how often a thread goes round each kind of waiting loop, or runs loops that only look like one. */
public class Spinning {
    static final int JOBS = 40;
    static volatile int finished;
    static final AtomicInteger atomic = new AtomicInteger();
    static final ExecutorService worker = Executors.newSingleThreadExecutor();

    public static void main(String[] args) throws Exception {
        if (args[0].equals("waiting")) waiting(); else working();
        worker.shutdown();
    }

    static void measure(String name, IntToLongFunction handOver) {
        long spins = 0;
        for (int job = 1; job <= JOBS; job++) spins += handOver.applyAsLong(job);
        System.out.println(name + " " + spins / JOBS);
    }

    static void waiting() {
        measure("volatile", job -> {
            worker.execute(() -> finished = job);
            long spins = 0;
            while (finished != job) spins++;
            return spins;
        });
        measure("hint", job -> {
            worker.execute(() -> finished = -job);
            int spins = 0;
            for (; finished != -job && spins < Integer.MAX_VALUE; spins++) Thread.onSpinWait();
            return spins;
        });
        measure("compare-and-set", job -> {
            worker.execute(() -> atomic.set(job));
            int spins = 0;
            while (!atomic.compareAndSet(job, 0)) spins++;
            return spins;
        });
        measure("question", job -> {
            Future<?> task = worker.submit(() -> {});
            int spins = 0;
            while (!task.isDone()) spins++;
            return spins;
        });
    }

    /** Two threads take turns. Prints how often the one that runs has changed. */
    static void working() throws InterruptedException {
        int[] state = new int[2];
        Thread[] threads = new Thread[2];
        for (int number = 0; number < threads.length; number++) {
            int self = number;
            threads[number] = Thread.ofPlatform().start(() -> {
                for (int round = 0; round < 500_000; round++) {
                    int old;
                    do old = atomic.get(); while (!atomic.compareAndSet(old, old + 1));
                    if (state[0] != self) state[1]++;
                    state[0] = self;
                }
            });
        }
        for (Thread thread : threads) thread.join();
        System.out.println("switches " + state[1]);
    }
}
