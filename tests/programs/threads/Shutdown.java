// The VM waits for the last thread that is not a daemon, then runs the hooks while daemons still run.
public class Shutdown {
    static volatile long spins;

    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Thread.ofPlatform().daemon().start(() -> { while (true) spins++; });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            for (long seen = spins; spins == seen; ) Thread.yield();
            System.out.println("hook");
        }));
        new Thread(() -> {
            while (main.isAlive()) Thread.yield();
            System.out.println("last thread");
        }).start();
        System.out.println("main");
    }
}
