// Monitors in one thread: deep re-entry, hashing while locked, and release on every way out.
public class Monitors {
    synchronized int reenter(int depth) {
        synchronized (this) {
            if (depth == 0) throw new IllegalStateException();
            return reenter(depth - 1);
        }
    }

    static String exercise(Monitors a, Object b, int depth) {
        var log = new StringBuilder();
        synchronized (b) {
            int hash = b.hashCode();
            try {
                a.reenter(depth);
            } catch (IllegalStateException e) {
                log.append(Thread.holdsLock(a)).append(' ').append(Thread.holdsLock(b));
            }
            b.notifyAll();
            log.append(' ').append(hash == b.hashCode());
        }
        try {
            b.notify();
        } catch (IllegalMonitorStateException e) {
            log.append(' ').append(e);
        }
        try {
            synchronized (depth < 0 ? b : null) { log.append(" locked null"); }
        } catch (NullPointerException e) {
            log.append(" no lock on null");
        }
        return log.toString();
    }

    public static void main(String[] args) {
        for (int i = 0; i <= 100; i++) {
            String log = exercise(new Monitors(), new int[0], i % 50 == 0 ? 600 : 1);
            if (i % 50 == 0) System.out.println(log);
        }
    }
}
