// Virtual threads leave their carrier when they park, lock or wait, and take their monitors, values and stacks along.
// modes: -interpreter -baseline -optimizing -java -java-stress (the stress modes and the default cover them)
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreads {
    static final ScopedValue<Integer> NUMBER = ScopedValue.newInstance();
    static final ThreadLocal<Integer> LOCAL = new ThreadLocal<>();
    static final Object LOCK = new Object();
    static final CountDownLatch INITIALIZE = new CountDownLatch(1);
    static volatile int turn;
    static int count;

    interface Action { void run() throws Exception; }

    static Thread start(Action action) {
        return Thread.startVirtualThread(() -> {
            try {
                action.run();
            } catch (Exception e) {
                System.out.println(e + ", still interrupted: " + Thread.currentThread().isInterrupted());
            }
        });
    }

    static Thread await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(element -> element.getMethodName().replaceAll("\\$.*", "")).toList();
    }

    static class Pinning {
        static {
            try {
                INITIALIZE.await();
                synchronized (LOCK) { LOCK.wait(1); }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    /** More than there can ever be carriers are parked, then blocked, and then waiting. */
    static void crowd() throws Exception {
        Thread[] threads = new Thread[300];
        CountDownLatch gate = new CountDownLatch(1);
        var sum = new AtomicLong();
        for (int i = 0; i < threads.length; i++) {
            int number = i;
            threads[i] = start(() -> ScopedValue.where(NUMBER, number).call(() -> {
                LOCAL.set(NUMBER.get());
                gate.await();
                Object own = new Object();
                synchronized (own) {
                    synchronized (LOCK) {
                        synchronized (LOCK) {
                            count++;
                            while (count > 0) LOCK.wait();
                        }
                        int seen = count;
                        Thread.yield();
                        count = seen - 1;
                    }
                    return Thread.holdsLock(own) && !Thread.holdsLock(LOCK) ? sum.addAndGet(NUMBER.get() + LOCAL.get()) : 0;
                }
            }));
        }
        for (Thread thread : threads) await(thread, Thread.State.WAITING);
        System.out.println(names(threads[0].getStackTrace()) + " " + (ManagementFactory.getThreadMXBean().getThreadCount() < 200));
        synchronized (LOCK) {
            gate.countDown();
            for (Thread thread : threads) await(thread, Thread.State.BLOCKED);
            System.out.println(names(threads[1].getStackTrace()).getFirst());
        }
        for (Thread thread : threads) await(thread, Thread.State.WAITING);
        System.out.println(names(threads[2].getStackTrace()).subList(0, 3));
        System.gc();
        synchronized (LOCK) {
            count = 0;
            LOCK.notifyAll();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(sum + " " + count + " " + NUMBER.isBound());
    }

    static void interrupts() throws Exception {
        for (Action action : List.<Action>of(() -> Thread.sleep(100_000), () -> LOCK.wait(100_000))) {
            Thread thread = await(start(() -> { synchronized (LOCK) { action.run(); } }), Thread.State.TIMED_WAITING);
            thread.interrupt();
            thread.join();
        }
        Thread notified = await(start(() -> {
            synchronized (LOCK) { LOCK.wait(); }
            System.out.println("notified first, interrupted: " + Thread.interrupted());
            synchronized (LOCK) { LOCK.wait(2); }
            LOCK.wait();
        }), Thread.State.WAITING);
        synchronized (LOCK) {
            LOCK.notify();
            notified.interrupt();
            System.out.println(notified.getState());
        }
        notified.join();
    }

    static void mounted() throws Exception {
        start(() -> {
            System.out.println(Thread.currentThread().toString().replaceAll("\\d+", "N"));
            LockSupport.parkNanos(1000);
            System.out.println(names(new Throwable().getStackTrace()));
            System.out.println(StackWalker.getInstance().walk(frames -> frames.count()) + " frames");
        }).join();

        // HotSpot may have only as many carriers as it has processors, so just one is held at a time.
        Thread spinner = start(() -> { for (turn = 1; turn == 1; ) { } });
        while (turn == 0) Thread.sleep(1);
        System.out.println(names(spinner.getStackTrace()));
        start(() -> turn = 2);
        spinner.join();

        // Two that keep waking each other hold a carrier too.
        Semaphore ping = new Semaphore(1), pong = new Semaphore(0);
        Thread first = start(() -> { for (; turn < 4; pong.release()) ping.acquire(); pong.release(); });
        Thread second = start(() -> {
            for (int i = 0; turn < 4; ping.release()) {
                pong.acquire();
                if (++i == 10) turn = 3;
            }
            ping.release();
        });
        while (turn == 2) Thread.sleep(1);
        start(() -> turn = 4);
        first.join();
        second.join();

        Thread pinned = await(start(Pinning::new), Thread.State.WAITING);
        System.out.println(pinned.toString().replaceAll("\\d+", "N"));
        start(INITIALIZE::countDown);
        pinned.join();
    }

    public static void main(String[] args) throws Exception {
        crowd();
        interrupts();
        mounted();
    }
}
