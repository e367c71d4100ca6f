// A deadlock through a monitor and a lock shows in the thread bean and in each kind of dump, and unmounted virtual threads
// show in the files. The bean server reads every attribute.
// modes: -interpreter -stress -optimizing-hot (the work is in natives)
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.*;
import javax.management.*;

public class BeanFigures {
    /** The lines about locks of the threads that are started here, without what differs from run to run. */
    static void showLocks(String dump, String separator) {
        Arrays.stream(dump.split(separator)).filter(part -> part.contains("BeanFigures.lambda") || part.contains("is held by"))
                .flatMap(String::lines).filter(line -> line.matches("(?i).*(lock|State|held|depth|object).*") && !line.contains("locks."))
                .map(line -> line.replaceAll("0x\\p{XDigit}+|@\\p{XDigit}+|#\\d+ |\\d{4}-.*", "")).sorted().forEach(System.out::println);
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

        Thread holder = Thread.ofVirtual().name("holder").start(() -> {
            synchronized (lock) { for (;;) LockSupport.park(both); }
        });
        while (holder.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread rival = Thread.ofVirtual().name("rival").start(() -> { synchronized (lines) { synchronized (lock) {} } });
        while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        showLocks((String) server.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
                new Object[] {new String[] {"-l"}}, new String[] {String[].class.getName()}), "\n\n(?!   Locked)");
        for (ThreadDumpFormat format : ThreadDumpFormat.values()) {
            Path file = Path.of(format + ".dump").toAbsolutePath();
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), format);
            showLocks(Files.readString(file), "\n\n|\"tid\"");
        }

        var refused = new TreeSet<String>();
        for (ObjectName name : server.queryNames(new ObjectName("java.lang:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    // A browser cannot tell processor time.
                    if (!attribute.getName().matches(".*(Cpu|User)Time.*")) refused.add(attribute.getName());
                }
            }
        }
        System.out.println(refused);
    }
}
