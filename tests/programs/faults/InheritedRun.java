// A thread's run method is found by virtual dispatch.
public class InheritedRun {
    static int total;

    static class Worker extends Thread {
        int amount() { return 1; }
        @Override public void run() { total += amount(); }
    }

    static class Heir extends Worker { int amount() { return 100; } }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i <= 70; i++) {
            Thread thread = i % 2 == 0 ? new Heir() : new Heir() { int amount() { return 10_000; } };
            thread.start();
            thread.join();
            if (i % 35 == 0) System.out.println(total);
        }
    }
}
