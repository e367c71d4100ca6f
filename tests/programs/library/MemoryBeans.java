// Pools, thresholds, the last collection, and the notifications of both. A dump of the heap is read back.
// options: -Xmx128m
// modes: -interpreter -stress -optimizing-hot (the work is in natives)
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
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

    record Marked(long first, char second, int[] third) {}

    /** Walks the whole file, and shows each `Marked` with its array. */
    static void readDump(ByteBuffer in) {
        int[] sizes = {0, 0, 8, 0, 1, 2, 4, 8, 1, 2, 4, 8};
        var wanted = ByteBuffer.wrap("MemoryBeans$Marked".getBytes());
        long name = 0, marked = 0;
        var arrays = new HashMap<Long, String>();
        var found = new HashMap<Long, String>();
        for (in.position(31); in.hasRemaining();) {
            int tag = in.get(), length = skip(in, 4).getInt();
            ByteBuffer body = in.slice(in.position(), length);
            skip(in, length);
            if (tag == 1 && body.slice(8, length - 8).equals(wanted)) name = body.getLong();
            if (tag == 2 && body.getLong(16) == name) marked = body.getLong(4);
            while (tag == 0x1c && body.hasRemaining()) {
                int kind = body.get();
                long id = body.getLong();
                switch (kind) {
                    case 5 -> {}
                    case 1, 2, 3, 8 -> skip(body, 8);
                    case 0x20 -> {
                        for (int statics = skip(body, 58).getShort(); statics > 0; statics--) skip(body, sizes[skip(body, 8).get()]);
                        skip(body, 9 * body.getShort());
                    }
                    case 0x21 -> {
                        boolean isMarked = skip(body, 4).getLong() == marked;
                        int size = body.getInt(), at = body.position();
                        if (isMarked) found.put(body.getLong(at + 10), body.getLong(at) + " " + body.getChar(at + 8));
                        skip(body, size);
                    }
                    case 0x22 -> skip(body, 8 * skip(body, 4).getInt() + 8);
                    case 0x23 -> {
                        int count = skip(body, 4).getInt(), type = body.get();
                        skip(body, count * sizes[type]);
                        if (type == 10) arrays.put(id, count + " ints to " + body.getInt(body.position() - 4));
                    }
                    default -> throw new AssertionError(kind);
                }
            }
        }
        found.forEach((array, fields) -> System.out.println(fields + " " + arrays.get(array)));
    }

    static ByteBuffer skip(ByteBuffer in, int count) {
        return in.position(in.position() + count);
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

        kept = new Marked(1, 'x', new int[1]);
        kept = new Marked(-2, 'y', java.util.stream.IntStream.range(0, 70_000).toArray());
        var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        diagnostics.dumpHeap("heap.hprof", true);
        readDump(ByteBuffer.wrap(Files.readAllBytes(Path.of("heap.hprof"))));
        try {
            diagnostics.dumpHeap("heap.hprof", false);
        } catch (IOException e) {
            System.out.println(e);
        }
    }
}
