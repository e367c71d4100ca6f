class Straight {
    static int first(int a, int b) { return a; }
    static int overwritten(int a, int b) { a = b + 1; return a; }
    static int neverRead(int a) { int b = a * 2; return a; }
    static int incremented(int a, int b) { b++; return a; }
    static long wide(long a, double b, int c) { long d = a + c; a = (long) b; return a - d; }

    static int sharedSlots(int a) {
        { long b = a * 3L; a = (int) b; }
        { int c = a + 1, d = c + 1; return d; }
    }
}

class Forks {
    static int oneSide(int a, int b, int c) { return a > 0 ? b : c; }
    static int maybeWritten(int a, int b) { if (a > 0) b = 1; return b; }
    static int alwaysWritten(int a, int b) { if (a > 0) b = 1; else b = 2; return b; }
    static int thrown(int a, RuntimeException e, int b) { if (a < 0) throw e; return b; }

    static int cases(int a, int b, int c, int d) {
        switch (a) {
            case 1: return b;
            case 2: d = c; break;
            default: c = 0;
        }
        return c + d;
    }
}

class Cycles {
    static int sum(int count) { int sum = 0; for (int i = 0; i < count; i++) sum += i; return sum; }
    static int temporary(int a) { int b = 0; while (a > 0) { b = a / 2; a = b; } return a; }
    static void endless(int a, int unused) { while (true) a++; }

    static int nested(int a, int b, int c) {
        while (a-- > 0) {
            int d = b;
            while (d-- > 0) {
                int e = c;
                while (e > 0) e--;
            }
        }
        return 0;
    }
}

class Handlers {
    static int fallback(int a, int b) { try { return 100 / a; } catch (ArithmeticException e) { return b; } }

    static int writtenInside(int a, int b) {
        try { b = 100 / a; b = 100 / (a - 1); } catch (ArithmeticException e) { return b; }
        return 0;
    }

    static int twoHandlers(int[] a, int b, int c) {
        try { return 100 / a[0]; } catch (ArithmeticException e) { return b; } catch (RuntimeException e) { return c; }
    }

    static int retries(int a, int step) {
        while (true) {
            try { return 100 / a; } catch (ArithmeticException e) { a += step; }
        }
    }

    static int locked(Object lock, int a, int[] b) {
        try { synchronized (lock) { return 100 / a; } } finally { b[0]++; }
    }
}
