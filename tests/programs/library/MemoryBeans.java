// Pools, thresholds, the last collection, and the notifications of both.
// options: -Xmx128m
// modes: -stress -optimizing (the work is in natives)
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class MemoryBeans {
    static final int LARGE = 48 << 20;
    static final BlockingQueue<Notification> FROM_POOLS = new LinkedBlockingQueue<>(), FROM_COLLECTORS = new LinkedBlockingQueue<>();
    static Object kept;

    static MemoryPoolMXBean pool(String ending) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().endsWith(ending)).findFirst().orElseThrow();
    }

    static void expect(MemoryPoolMXBean pool, long least) throws InterruptedException {
        Notification note = FROM_POOLS.take();
        var info = MemoryNotificationInfo.from((CompositeData) note.getUserData());
        System.out.println(List.of(note.getType(), info.getPoolName().equals(pool.getName()), info.getUsage().getUsed() >= least, info.getCount()));
    }

    static GarbageCollectionNotificationInfo nextCollection() throws InterruptedException {
        return GarbageCollectionNotificationInfo.from((CompositeData) FROM_COLLECTORS.take().getUserData());
    }

    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean eden = pool("Eden Space"), old = pool(" Gen"), metadata = pool("Metaspace");
        for (var pool : List.of(eden, pool("Survivor Space"), old, metadata)) {
            System.out.println(List.of(pool.getType(), pool.isUsageThresholdSupported(), pool.isCollectionUsageThresholdSupported(),
                    pool.getMemoryManagerNames().length, pool.getCollectionUsage() == null,
                    pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed()));
        }
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        System.out.println(collectors.stream().map(it -> it.getMemoryPoolNames().length).sorted().toList());
        for (var collector : collectors) {
            ((NotificationEmitter) collector).addNotificationListener((note, _) -> FROM_COLLECTORS.add(note), null, null);
        }
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((note, _) -> FROM_POOLS.add(note), null, null);

        while (FROM_COLLECTORS.isEmpty()) kept = new byte[1000];
        var young = nextCollection();
        GcInfo info = young.getGcInfo();
        System.out.println(List.of(young.getGcAction(), young.getGcCause(), info.getMemoryUsageBeforeGc().get(eden.getName()).getUsed() > 1 << 20,
                info.getMemoryUsageAfterGc().get(eden.getName()).getUsed(), eden.getCollectionUsage().getUsed(), info.get("GcThreadCount")));

        old.setUsageThreshold(LARGE);
        for (int round = 0; round < 2; round++) {
            kept = new byte[LARGE];
            expect(old, LARGE);
            kept = null;
            System.gc();
            while (old.isUsageThresholdExceeded()) Thread.sleep(1);
        }
        System.out.println(old.getPeakUsage().getUsed() >= LARGE);
        old.resetPeakUsage();
        System.out.println(old.getPeakUsage().getUsed() >= LARGE);

        var full = nextCollection();
        while (!full.getGcCause().equals("System.gc()")) full = nextCollection();
        GarbageCollectorMXBean collector = collectors.stream().filter(it -> it.getMemoryPoolNames().length == 3).findFirst().orElseThrow();
        info = collector.getLastGcInfo();
        long freed = info.getMemoryUsageBeforeGc().get(old.getName()).getUsed() - info.getMemoryUsageAfterGc().get(old.getName()).getUsed();
        System.out.println(List.of(full.getGcAction(), full.getGcName().equals(collector.getName()), info.getId() == collector.getCollectionCount(),
                freed > LARGE / 2, info.getEndTime() >= full.getGcInfo().getEndTime()));

        old.setCollectionUsageThreshold(1);
        System.gc();
        expect(old, 1);
        old.setCollectionUsageThreshold(0);
        long more = metadata.getUsage().getUsed() + 1;
        metadata.setUsageThreshold(more);
        while (metadata.getUsage().getUsed() < more || FROM_POOLS.isEmpty()) {
            java.lang.reflect.Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (_, _, _) -> null);
        }
        expect(metadata, more);
    }
}
