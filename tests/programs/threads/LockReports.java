// The thread bean names the frame that has taken each lock, in any tier, and counts how threads are held up.
// modes: -interpreter -java -java-stress -stress (the other modes have each kind of frame)
import com.sun.management.ThreadMXBean;
import java.lang.Thread.State;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.locks.*;

public class LockReports {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final Object GATE = new int[0];
    static final ReentrantLock HELD = new ReentrantLock();
    static final Set<String> SEEN = new TreeSet<>();
    static Object kept;

    static class Local {
        synchronized void inlined(int round) {
            synchronized (GATE) {
                synchronized (this) { look(round); }
            }
        }
    }

    static synchronized void outer(int round) {
        synchronized (new long[1]) {
            try {
                new Local().inlined(round);
            } finally {
                synchronized (GATE) { look(round); }
            }
        }
    }

    static void look(int round) {
        if (round % 40 == 0) SEEN.add(monitors(Thread.currentThread(), 99).toString());
    }

    static List<String> monitors(Thread thread, int depth) {
        ThreadInfo info = THREADS.getThreadInfo(new long[] {thread.threadId()}, true, false, depth)[0];
        var lines = new ArrayList<String>();
        for (MonitorInfo held : info.getLockedMonitors()) {
            StackTraceElement frame = held.getLockedStackFrame();
            lines.add(held.getClassName() + " in " + (frame == null ? null : frame.getMethodName()) + " at " + held.getLockedStackDepth());
        }
        return lines;
    }

    static synchronized void waitOn(Object monitor) {
        synchronized (monitor) {
            try { monitor.wait(); } catch (InterruptedException e) { throw new AssertionError(e); }
        }
    }

    static synchronized void neverEntered() {}

    static Thread start(String name, State state, Runnable work) {
        return await(Thread.ofPlatform().daemon().name(name).start(work), state);
    }

    static Thread await(Thread thread, State state) {
        while (thread.getState() != state) Thread.yield();
        return thread;
    }

    static void show(Thread thread) {
        ThreadInfo info = THREADS.getThreadInfo(new long[] {thread.threadId()}, true, true)[0];
        System.out.println(Arrays.asList(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(),
                info.getLockOwnerName(), info.getBlockedCount(), info.getWaitedCount(), info.getBlockedTime(),
                monitors(thread, 99), info.getLockedSynchronizers().length));
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round <= 2000; round++) outer(round);
        SEEN.forEach(System.out::println);

        Thread waiter = start("waiter", State.WAITING, () -> { HELD.lock(); waitOn(GATE); });
        show(waiter);
        System.out.println(monitors(waiter, 1));
        show(start("parked", State.WAITING, HELD::lock));
        synchronized (GATE) {
            GATE.notify();
            show(await(waiter, State.BLOCKED));
            Thread entering = start("entering", State.BLOCKED, () -> { synchronized (SEEN) { neverEntered(); } });
            show(entering);

            THREADS.setThreadContentionMonitoringEnabled(true);
            long sleeper = start("sleeper", State.TIMED_WAITING, () -> { for (;;) LockSupport.parkNanos(1L << 50); }).threadId();
            long late = start("late", State.BLOCKED, LockReports::neverEntered).threadId();
            Thread.sleep(20);
            ThreadInfo[] infos = THREADS.getThreadInfo(new long[] {sleeper, late, Long.MAX_VALUE});
            System.out.println(Arrays.asList(infos[0].getWaitedTime() >= 10, infos[0].getBlockedTime(),
                    infos[1].getBlockedTime() >= 10, infos[1].getWaitedTime(), infos[2]));

            long[] both = {Thread.currentThread().threadId(), sleeper};
            long[] before = THREADS.getThreadAllocatedBytes(both);
            long total = THREADS.getTotalThreadAllocatedBytes();
            Runnable allocate = () -> { for (int i = 0; i < 1000; i++) kept = new byte[4000]; };
            allocate.run();
            System.gc();
            Thread.ofPlatform().start(allocate).join();
            long[] after = THREADS.getThreadAllocatedBytes(both);
            System.out.println(List.of((after[0] - before[0]) / 1_000_000, after[1] - before[1],
                    (THREADS.getTotalThreadAllocatedBytes() - total) / 1_000_000));
        }
    }
}
