// A wait inside try inside a loop gives up a monitor that is held twice, and gets it back.
public class WaitInTryInLoop extends Thread {
    static final Object lock = new Object();
    static int turn;
    static long history;

    static void play(int parity) {
        synchronized (lock) {
            for (int move = 0; move < 150; move++) {
                synchronized (lock) {
                    while (turn % 2 != parity) {
                        try {
                            lock.wait();
                        } catch (InterruptedException e) {
                            throw new AssertionError(e);
                        }
                    }
                }
                history = history * 3 + parity + move;
                turn++;
                lock.notify();
            }
        }
    }

    @Override
    public void run() { play(1); }

    public static void main(String[] args) throws InterruptedException {
        var other = new WaitInTryInLoop();
        other.start();
        play(0);
        other.join();
        System.out.println(turn);
        System.out.println(history);
    }
}
