// The beans find a deadlock through a monitor and a lock, count collections, and register with the bean server.
// hosts: native (a browser cannot tell processor time)
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.ObjectName;

public class BeanFigures {
    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(c -> c.getCollectionCount()).sum();
    }

    public static void main(String[] args) throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        var monitor = new Object();
        var lock = new ReentrantLock();
        var both = new Phaser(2);
        Thread.ofPlatform().daemon().name("first").start(() -> {
            synchronized (monitor) {
                both.arriveAndAwaitAdvance();
                lock.lock();
            }
        });
        Thread.ofPlatform().daemon().name("second").start(() -> {
            lock.lock();
            both.arriveAndAwaitAdvance();
            synchronized (monitor) {}
        });
        while (threads.findDeadlockedThreads() == null) Thread.sleep(10);
        var lines = new TreeSet<String>();
        for (ThreadInfo info : threads.getThreadInfo(threads.findDeadlockedThreads(), true, true)) {
            lines.add(List.of(info.getThreadName(), info.getThreadState(), info.getLockOwnerName(),
                    info.getLockedMonitors().length, info.getLockedSynchronizers().length).toString());
        }
        System.out.println(lines + " " + threads.findMonitorDeadlockedThreads());

        long collections = collections(), time = threads.getCurrentThreadCpuTime();
        System.gc();
        System.out.println(List.of(collections() > collections, threads.getCurrentThreadCpuTime() > time));
        System.out.println(ManagementFactory.getMemoryPoolMXBeans().stream()
                .allMatch(pool -> pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed()));
        var runtime = new ObjectName(ManagementFactory.RUNTIME_MXBEAN_NAME);
        System.out.println(ManagementFactory.getPlatformMBeanServer().getAttribute(runtime, "SpecVersion"));
    }
}
