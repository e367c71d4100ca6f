// The runtime, memory and thread beans.
// options: -Xmx64m -Dmarker=1
import java.lang.management.*;
import java.util.List;

public class Beans {
    public static void main(String[] args) throws InterruptedException {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(List.of(runtime.getSpecVersion(), runtime.getInputArguments().contains("-Dmarker=1"),
                runtime.getStartTime() <= System.currentTimeMillis()));
        byte[] held = new byte[8 << 20];
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println(List.of(heap.getUsed() >= held.length, heap.getUsed() <= heap.getCommitted(),
                heap.getMax() <= 64 << 20, Runtime.getRuntime().freeMemory() < Runtime.getRuntime().maxMemory()));
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        var blocked = new Thread(() -> { synchronized (held) { held[0]++; } }, "blocked");
        synchronized (held) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) Thread.yield();
            ThreadInfo info = threads.getThreadInfo(blocked.threadId());
            System.out.println(List.of(info.getThreadName(), info.getThreadState(), info.getLockOwnerName(),
                    info.getLockInfo().getClassName(), threads.getThreadCount() - threads.getDaemonThreadCount()));
            System.out.println(threads.findMonitorDeadlockedThreads() == null);
        }
    }
}
