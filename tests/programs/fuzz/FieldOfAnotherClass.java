// Once its holder is gone, an object's class is known, and code for other classes is dead. The stores in that code
// must not become fields of the object, where they would lie over its own.
public class FieldOfAnotherClass {
    static class Holder {
        Object item;
    }

    static class Pair {
        int first, second, third;
    }

    static class Wide {
        double value;
    }

    static class Narrow {
        byte a, b, c, d;
    }

    static Object escaped;

    static void touch(Object item) {
        if (item instanceof Wide wide) wide.value += 1;
        if (item instanceof Narrow narrow) narrow.b = 1;
    }

    static int run(int n, boolean escapes) {
        Holder holder = new Holder();
        Pair pair = new Pair();
        pair.first = pair.second = pair.third = n;
        holder.item = pair;
        // A call, so that the load is not just forwarded.
        Thread.yield();
        touch(holder.item);
        if (escapes) escaped = pair;
        return pair.first + pair.second + pair.third;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100; i++) {
            touch(new Wide());
            touch(new Narrow());
            sum += run(i, false);
        }
        System.out.println(sum);
        System.out.println(run(0x12345678, true));
    }
}
