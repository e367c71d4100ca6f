// Each way to block has its thread state, ends on an interrupt, and times out.
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class Blocking {
    interface Action { void run() throws InterruptedException; }

    static final Object lock = new Object();

    static Thread startUntil(Thread.State state, Action action) {
        var thread = new Thread(() -> {
            try {
                action.run();
                System.out.println(List.of("returned", Thread.interrupted()));
            } catch (InterruptedException e) {
                System.out.println(List.of(e, Thread.interrupted()));
            }
        });
        thread.start();
        while (thread.getState() != state) Thread.yield();
        return thread;
    }

    static void interrupt(Thread.State state, Action action) throws InterruptedException {
        Thread thread = startUntil(state, action);
        System.out.println(thread.getStackTrace()[0].getMethodName());
        thread.interrupt();
        thread.join();
        System.out.println(List.of(thread.getName(), thread.getState(), thread.isAlive()));
    }

    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        interrupt(Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        interrupt(Thread.State.WAITING, () -> { synchronized (lock) { lock.wait(); } });
        interrupt(Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(100_000); } });
        interrupt(Thread.State.WAITING, LockSupport::park);
        Thread blocked;
        synchronized (lock) {
            blocked = startUntil(Thread.State.BLOCKED, () -> { synchronized (lock) { lock.notify(); } });
            blocked.interrupt();
            blocked.join(5);
            System.out.println(blocked.getState());
        }
        blocked.join();
        long start = System.nanoTime();
        Thread.sleep(10);
        synchronized (lock) { lock.wait(10); }
        System.out.println(System.nanoTime() - start >= 19_000_000);
        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(System.currentTimeMillis() + 5);
        main.interrupt();
        try {
            Thread.sleep(100_000);
        } catch (InterruptedException e) {
            System.out.println(List.of(e, main.getName(), main.getThreadGroup().getName(), main.getPriority()));
        }
    }
}
