class Examples {
    static int straight(int a, int b) { a = a + b; a = a * b; return a; }
    static int oneArm(int a) { if (a < 0) a = -a; return a; }
    static int onTheStack(int a, int b) { return a + (a > b ? a : b); }
    static int temporary(int a) { if (a > 0) { int t = a >> 1; a ^= t; } return a; }
    static int sameOnBothSides(int a, int b) { int c; if (a > 0) c = b; else c = b; return c; }
    static int sameConstant(int a) { int c = 1000; if (a > 0) c = 1000; return c; }
    static int sum(int a) { int sum = 0; for (int i = 0; i < (a & 7); i++) sum += i; return sum; }
    static int oneBlockLoop(int a) { do a >>>= 7; while (a > 9); return a; }
    static int branchInLoop(int a) { int c = 0; for (int i = 0; i < 4; i++) if ((a >> i & 1) != 0) c++; return c; }
    static int swaps(int a, int b) { for (int i = 0; i < 3; i++) { int t = a; a = b; b = t; } return a - b; }
    static int lagsBehind(int a) { int last; do { last = a; a >>>= 5; } while (a > 0); return last; }
    static int onlyPassedRound(int a, int b) { for (int i = 0; i < 3; i++) if (i == a) b = i; return a; }
    static int divides(int a, int b) { int unused = a / b; return a; }

    static int neverChanges(int a, int b) {
        for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++) { int t = b; a += t; b = t; }
        return a + b;
    }
}
