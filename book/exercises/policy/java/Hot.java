class Hot {
    static int m0(int x) { return x + 10; }
    static int m1(int x) { return x + 11; }
    static int m2(int x) { return x + 12; }
    static int m3(int x) { return x + 13; }
    static int m4(int x) { return x + 14; }
    static int m5(int x) { return x + 15; }
    static int m6(int x) { return x + 16; }
    static int m7(int x) { return x + 17; }
    static int m8(int x) { return x + 18; }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int sum(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += i;
        return sum;
    }
}
