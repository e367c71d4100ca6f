// Enters compiled code inside try, catch, finally and synchronized, and leaves by an exception.
public class GuardedLoops {
    static final Object lock = new Object();
    static int initialized;

    static {
        for (int i = 0; i < 300; i++) initialized += i;
    }

    static long inTry(int[] values) {
        long sum = 0;
        try {
            for (int i = 0; ; i++) sum += values[i] + i;
        } catch (ArrayIndexOutOfBoundsException e) {
            for (int i = 0; i < 300; i++) sum += e.getMessage().length();
        } finally {
            for (int i = 0; i < 300; i++) sum ^= i * 31L;
        }
        return sum;
    }

    static synchronized long locked(Object inner, int failAt) {
        long sum = 0;
        synchronized (lock) {
            synchronized (inner) {
                for (int i = 0; i < 400; i++) sum += 1000 / (failAt - i) + (Thread.holdsLock(inner) ? 1 : 0);
            }
            for (int i = 0; i < 400; i++) sum += Thread.holdsLock(inner) ? 1000 : 1;
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(initialized);
        System.out.println(inTry(new int[300]));
        var inner = new Object();
        try {
            locked(inner, 350);
        } catch (ArithmeticException e) {
            System.out.println(e);
        }
        System.out.println(locked(inner, -1));
        for (Object monitor : new Object[] {inner, lock, GuardedLoops.class}) {
            System.out.println(Thread.holdsLock(monitor));
        }
    }
}
