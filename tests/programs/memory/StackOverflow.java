// Recursion 10,000 deep works; endless recursion throws, unwinds locks and can be caught.
public class StackOverflow {
    static int entered, left;

    static int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }

    static long endless(long n) { return endless(n + 1) + 1; }

    static synchronized void guarded() {
        entered++;
        try {
            guarded();
        } finally {
            left++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0; round < 2; round++) {
            System.out.println(sum(10_000));
            try {
                endless(0);
            } catch (StackOverflowError e) {
                System.out.println(e);
                System.out.println(e.getStackTrace().length);
                System.out.println(e.getStackTrace()[5]);
            }
        }
        var thread = new Thread() {
            public void run() {
                try {
                    guarded();
                } catch (StackOverflowError e) {
                    System.out.println(entered - left);
                    System.out.println(Thread.holdsLock(StackOverflow.class));
                }
            }
        };
        thread.start();
        thread.join();
    }
}
