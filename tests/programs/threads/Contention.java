// Monitors exclude: threads that yield or sleep while holding one lose no update.
public class Contention extends Thread {
    static final Object lock = new Object();
    static long byBlock, byMethod;

    static synchronized void add(int amount) {
        long before = byMethod;
        for (int i = 0; i < 20; i++) before += amount;
        byMethod = before;
    }

    @Override
    public void run() {
        for (int i = 0; i < 500; i++) {
            synchronized (lock) {
                long before = byBlock;
                if (i % 16 == 0) Thread.yield();
                byBlock = before + i;
            }
            add(i);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = {new Contention(), new Contention(), new Contention(), new Contention()};
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(byBlock);
        System.out.println(byMethod);
    }
}
