// A class that loads late breaks an assumption while frames hold locks and objects that never escape.
public class DeoptimizeWithLocks {
    static class Step { int size() { return 1; } }
    static class Leap extends Step { int size() { return 1000; } }
    static class Pair { int a; long b; Pair self = this; }

    static Step step = new Step();

    static void change(int i) {
        if (i == 250) step = new Leap();
    }

    static long inner(Pair outer, int i) {
        var pair = new Pair();
        synchronized (pair) {
            pair.a = i;
            outer.b = step.size();
            change(i);
            return pair.self.a + outer.b + step.size() + (i >= 250 && Thread.holdsLock(pair) ? 7 : 0);
        }
    }

    static synchronized long outer(int i) {
        var pair = new Pair();
        synchronized (pair) { return inner(pair, i) + pair.self.b; }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 253; i++) {
            long result = outer(i);
            if (i == 0 || i > 248) System.out.println(result);
        }
        System.out.println(Thread.holdsLock(DeoptimizeWithLocks.class));
    }
}
