import java.util.concurrent.Semaphore;

// Three virtual threads, of which only the one that runs needs a stack.
public class Main {
    static final Semaphore arrived = new Semaphore(0);
    static final Semaphore tickets = new Semaphore(0);

    public static void main(String[] args) throws InterruptedException {
        Thread ada = Thread.ofVirtual().name("Ada").start(() -> visit(1));
        Thread bob = Thread.ofVirtual().name("Bob").start(() -> visit(2));
        arrived.acquire(2);
        Thread.ofVirtual().name("Eve").start(() -> sell(2)).join();
        ada.join();
        bob.join();
    }

    static void visit(int seat) {
        arrived.release();
        tickets.acquireUninterruptibly();
        System.out.println("Seat " + seat + ": " + Thread.currentThread());
    }

    static void sell(int count) {
        tickets.release(count);
    }
}
