// What a first course uses: Scanner, records, pattern switch, streams, formatting and threads.
// stdin: 5 bob
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.stream.*;

public class Typical {
    sealed interface Shape permits Circle, Rect {}
    record Circle(double r) implements Shape {}
    record Rect(double w, double h) implements Shape {}
    enum Size { SMALL, LARGE }

    static double area(Shape s) {
        return switch (s) {
            case Circle c -> Math.PI * c.r() * c.r();
            case Rect(double w, double h) -> w * h;
        };
    }

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        String name = in.next();
        List<Shape> shapes = new ArrayList<>();
        for (int i = 1; i <= n; i++) {
            shapes.add(i % 2 == 0 ? new Circle(i) : new Rect(i, i + 1));
        }
        Map<Size, List<Shape>> bySize = shapes.stream()
            .collect(Collectors.groupingBy(s -> area(s) > 20 ? Size.LARGE : Size.SMALL,
                TreeMap::new, Collectors.toList()));
        bySize.forEach((k, v) -> System.out.println(k + ": " + v));
        double total = shapes.stream().mapToDouble(Typical::area).sum();
        System.out.println(String.format("%s has %d shapes, area %.2f", name, n, total));
        System.out.println(new HashSet<>(shapes).size() + " " + shapes.get(0).equals(new Rect(1, 2)));
        Function<Integer, Integer> sq = x -> x * x;
        System.out.println(IntStream.range(0, n).boxed().map(sq)
            .map(String::valueOf).collect(Collectors.joining(",")));
        AtomicInteger count = new AtomicInteger();
        Thread t = new Thread(() -> { synchronized (count) { count.incrementAndGet(); } });
        t.start();
        t.join();
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Future<Integer> f = pool.submit(() -> { Thread.sleep(1); return count.addAndGet(41); });
        System.out.println("count=" + f.get());
        pool.shutdown();
        try { Integer.parseInt("x"); } catch (NumberFormatException e) {
            System.out.println(e.getMessage() + " " + e.getStackTrace().length);
        }
    }
}
