// A static initializer and a class loader block, while other threads wait for them.
// stdin: 7\n
import java.util.Arrays;
import java.util.concurrent.*;

public class BlockingInitializer {
    static final CountDownLatch begun = new CountDownLatch(1);
    static final SynchronousQueue<Integer> handOver = new SynchronousQueue<>();

    static class Slow {
        static int value;

        static {
            try {
                for (int i = 0; i < 100; i++) value += read();
                begun.countDown();
                value += handOver.take();
                value *= System.in.read() - '0';
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }

    /** Gets hot within the initializer, yet must make other threads wait for its end. */
    static int read() { return Slow.value; }

    public static void main(String[] args) throws Exception {
        int[] seen = new int[2];
        Thread first = new Thread(() -> seen[0] = read()), second = new Thread(() -> seen[1] = read());
        first.start();
        begun.await();
        second.start();
        second.join(20);
        handOver.put(6);
        first.join();
        second.join();
        System.out.println(Arrays.toString(seen));
        var loader = new ClassLoader() {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                throw new ClassNotFoundException(CompletableFuture.supplyAsync(name::toUpperCase).join());
            }
        };
        try {
            Class.forName("remote", true, loader);
        } catch (ClassNotFoundException e) {
            System.out.println(e);
        }
    }
}
