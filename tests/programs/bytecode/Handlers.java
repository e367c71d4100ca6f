// athrow, nested handlers, finally and try-with-resources, within a frame and across frames.
// modes: +eager (small enough to compile every method)
public class Handlers {
    static final StringBuilder log = new StringBuilder();

    static class Resource implements AutoCloseable {
        public void close() { throw new IllegalStateException("close"); }
    }

    static synchronized long fail(int kind, int depth) throws Exception {
        if (depth > 0) return 1 + fail(kind, depth - 1);
        if (kind == 0) throw new Exception("checked");
        if (kind == 1) throw new Error("error");
        if (kind == 2) throw null;
        return 60 / (kind - 3);
    }

    static long nested(int kind) throws Exception {
        long progress = 1;
        try {
            try {
                progress = 2;
                progress += 10 * fail(kind, 3);
                if (kind == 4) return progress;
                try (var resource = new Resource()) {
                    if (kind == 5) throw new UnsupportedOperationException("body");
                }
            } catch (ArithmeticException | NullPointerException e) {
                log.append(e.getClass().getName());
                progress += 100 / (kind - 3);
            } finally {
                log.append(" finally ").append(progress++).append(' ');
            }
        } catch (RuntimeException e) {
            log.append(e).append(java.util.Arrays.toString(e.getSuppressed()));
        } finally {
            if (kind == 1) return -1;
        }
        return progress;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 140; i++) {
            log.setLength(0);
            try {
                long result = nested(i % 7);
                log.append(" = ").append(result);
            } catch (Exception e) {
                log.append(e);
            }
            if (i < 7 || i >= 133) System.out.println(log.append(' ').append(Thread.holdsLock(Handlers.class)));
        }
    }
}
