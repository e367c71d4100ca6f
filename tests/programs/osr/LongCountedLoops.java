// Counted loops too long to go without a poll, in each direction and near the ends of int.
public class LongCountedLoops {
    static final int LONG = 6_000_000;
    static volatile boolean isStopped;

    static long up(int start, int limit) {
        long sum = 0;
        int i = start;
        for (; i < limit; i++) sum = sum * 3 + i;
        return sum + i;
    }

    static long upInclusive(int start, int limit, int step) {
        long sum = 0;
        int i = start;
        for (; i <= limit; i += step) sum = sum * 3 + i;
        return sum + i;
    }

    static long down(int start, int limit) {
        long sum = 0;
        int i = start;
        for (; i > limit; i -= 3) sum = sum * 3 + i;
        return sum + i;
    }

    static long downInclusive(byte[] bytes, int start) {
        long sum = 0;
        for (int i = start; i >= 0; i--) sum = sum * 3 + (bytes[i] += i);
        return sum;
    }

    // Only the other thread can end this in good time.
    static boolean isInterrupted() {
        for (int i = 0; i < Integer.MAX_VALUE; i++) {
            if (isStopped) return true;
        }
        return false;
    }

    public static void main(String[] args) throws InterruptedException {
        byte[] bytes = new byte[LONG];
        for (int length : new int[] {LONG, LONG + 16_384, 0, 1, 16_383, 16_384, 16_385}) {
            System.out.println(up(-5, length) + " " + up(Integer.MAX_VALUE - length, Integer.MAX_VALUE));
            System.out.println(upInclusive(Integer.MAX_VALUE - 7 - length, Integer.MAX_VALUE - 7, 7));
            System.out.println(upInclusive(0, length, 40_000));
            System.out.println(down(Integer.MIN_VALUE + 2 + length, Integer.MIN_VALUE + 2));
            System.out.println(downInclusive(bytes, Math.min(length, LONG) - 1));
        }
        Thread stopper = new Thread(() -> {
            up(0, LONG);
            isStopped = true;
        });
        stopper.start();
        System.out.println(isInterrupted());
        stopper.join();
    }
}
