class Polynomials {
    static int difference(int a, int b) { return a - b; }
    static int product(int a, int b) { return a * b; }
    static int parabola(int x) { return 3 * x * x - 5 * x + 7; }
}

class Shifts {
    static int signed(int a, int b) { return a >> b; }
    static int unsigned(int a, int b) { return a >>> b; }
    static int average(int a, int b) { return (a + b) >>> 1; }
}

class Negations {
    static int opposite(int a) { return -a; }
    static int inTheMiddle(int a, int b) { return a + -(b + 1) + a; }
}
