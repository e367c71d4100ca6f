// A platform thread and a virtual one each hold the lock that the other wants.
import java.util.concurrent.Phaser;

public class Deadlock {
    static final Phaser bothHoldOne = new Phaser(2);

    static void take(Object first, Object second) {
        synchronized (first) {
            bothHoldOne.arriveAndAwaitAdvance();
            synchronized (second) {
                System.out.println("unreachable");
            }
        }
    }

    public static void main(String[] args) {
        Object left = new Object(), right = new Object();
        new Thread(() -> take(left, right), "left-handed").start();
        Thread.ofVirtual().name("right-handed").start(() -> take(right, left));
    }
}
