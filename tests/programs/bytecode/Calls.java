// The four invoke instructions, with sites that see one receiver class and later many.
// modes: +eager (small enough to compile every method)
public class Calls {
    interface Named {
        int id();
        default int twice() { return secret() * 2; }
        private int secret() { return id() + offset(); }
        static int offset() { return 1000; }
    }

    abstract static class Animal implements Named {
        int legs() { return 4; }
        private int own() { return 7; }
    }

    static class Dog extends Animal { public int id() { return 1; } }
    static class Puppy extends Dog { public int id() { return super.id() + 10; } }

    static class Bird extends Animal {
        public int id() { return 2; }
        int legs() { return super.legs() - 2; }
        int own() { return -7; }
    }

    static class Robot implements Named {
        public int id() { return 3; }
        public int twice() { return Named.super.twice() + 1; }
    }

    static int ask(Named named) {
        int result = named.id() * 10_000 + named.twice();
        return named instanceof Animal animal ? result * animal.legs() + animal.own() : result;
    }

    static double many(byte a, long b, float c, Object d, double e, char f, int g, long h, short i, boolean j,
            double k, int l, long m, float n, String o, int p, int q, long r) {
        return a + 2 * b + 3 * c + (d == null ? 4 : 0) + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + (j ? 10 : 0)
                + 11 * k + 12 * l + 13 * m + 14 * n + o.length() + 16 * p + 17 * q + 18 * r;
    }

    static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    public static void main(String[] args) {
        // Each class loads only after `ask` is hot without it.
        for (int kinds = 1; kinds <= 4; kinds++) {
            long sum = 0;
            for (int i = 0; i < 100; i++) {
                sum += ask(switch (i % kinds) {
                    case 0 -> new Dog();
                    case 1 -> new Puppy();
                    case 2 -> new Bird();
                    default -> new Robot();
                });
                sum += (long) many((byte) -i, 1L << 40, .5f, null, i, 'x', i, -i, (short) 9, true, .25, 1, 2, 3,
                        "o", 4, 5, 6);
            }
            System.out.println(sum);
        }
        System.out.println(fibonacci(18));
    }
}
