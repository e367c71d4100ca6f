// An uncaught exception ends its thread; in the main thread it makes the exit code 1.
// stderr: Exception in thread "worker" java.lang.ArithmeticException: / by zero
// stderr: Exception in thread "main" java.lang.IllegalStateException: outer
// stderr: at Uncaught.main(Uncaught.java:
// stderr: Caused by: java.lang.Error: inner
public class Uncaught {
    public static void main(String[] args) throws InterruptedException {
        Runnable failing = () -> System.out.println(1 / args.length);
        Thread.ofPlatform().name("worker").start(failing).join();
        Thread.ofPlatform().uncaughtExceptionHandler((thread, e) -> System.out.println(e)).start(failing).join();
        Thread main = Thread.currentThread();
        Thread.ofPlatform().start(() -> {
            try {
                main.join();
                System.out.println(main.getState());
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        throw new IllegalStateException("outer", new Error("inner"));
    }
}
