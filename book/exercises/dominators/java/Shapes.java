class Shapes {
    static int straight(int a) { return a + 1; }
    static int oneArm(int a) { if (a < 0) a = -a; return a; }
    static int twoArms(int a, int b) { return (a > b ? a : b) + 1; }
    static int either(int a, int b) { if (a > 0 || b > 0) a++; else b++; return a + b; }
    static int loop(int a) { int sum = 0; while (a > 0) sum += a--; return sum; }
    static int oneBlockLoop(int a) { do a >>>= 1; while (a > 9); return a; }

    static int twoLatches(int a) {
        while (a > 1) {
            if (a % 2 == 0) { a /= 2; continue; }
            if (a == 27) return -1;
            a = 3 * a + 1;
        }
        return a;
    }

    static int nested(int a) {
        int sum = 0;
        rows:
        for (int i = 0; i < a; i++) {
            for (int j = 0; j < i; j++) {
                if (sum > 99) break rows;
                sum += j;
            }
        }
        return sum;
    }

    static int caught(int a) {
        try { a = 100 / a; } catch (ArithmeticException e) { a = 0; }
        return a;
    }
}
