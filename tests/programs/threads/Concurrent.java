// Executors, queues, locks, futures, thread locals and parallel streams.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.*;

public class Concurrent {
    public static void main(String[] args) throws Exception {
        var counts = new ConcurrentHashMap<Integer, LongAdder>();
        var queue = new ArrayBlockingQueue<Integer>(2);
        var barrier = new CyclicBarrier(3);
        ThreadLocal<int[]> taken = ThreadLocal.withInitial(() -> new int[1]);
        Callable<Integer> consumer = () -> {
            for (int i = 0; i < 60; i++) {
                counts.computeIfAbsent(queue.take() % 4, _ -> new LongAdder()).increment();
                taken.get()[0]++;
                if (i % 20 == 0) barrier.await();
            }
            return taken.get()[0];
        };
        try (var pool = Executors.newScheduledThreadPool(3)) {
            var futures = List.of(pool.submit(consumer), pool.submit(consumer), pool.submit(consumer));
            for (int i = 0; i < 180; i++) queue.put(i * i);
            for (var future : futures) System.out.println(future.get());
            System.out.println(pool.schedule(() -> new TreeMap<>(counts), 5, TimeUnit.MILLISECONDS).get());
        }
        System.out.println(queue.poll(2, TimeUnit.MILLISECONDS));
        System.out.println(CompletableFuture.supplyAsync(() -> 6).thenApplyAsync(n -> n / args.length)
                .exceptionally(e -> e.getMessage().length()).get());
        System.out.println(LongStream.range(0, 2000).parallel().map(n -> n * n).sum());
        System.out.println(IntStream.range(0, 30).parallel().mapToObj(Integer::toString).collect(Collectors.joining()));
    }
}
