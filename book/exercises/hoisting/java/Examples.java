/// The tests look for the multiplications.
class Sums {
    static int product(int a, int b) { int s = 0; for (int i = 0; i < 4; i++) s ^= i + a * b; return s; }
    static int chain(int a, int b) { int s = 0; for (int i = 0; i < 4; i++) s ^= i + (a + 1) * -b * (byte) a; return s; }
    static int inBranch(int a, int b) { int s = 0; for (int i = 0; i < 4; i++) if (i != 2) s += a * b; return s; }
    static int half(int a, int b) { int s = 0; for (int i = 0; i < 4; i++) s ^= a * b * i; return s; }
    static int merged(int a, int b) { int s = 0; for (int i = 0; i < 4; i++) s ^= i + (i < 2 ? a : b) * a; return s; }
}

/// Likewise.
class Nests {
    static int neither(int a, int b) {
        int s = 0;
        for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) s ^= i + j + a * b;
        return s;
    }

    static int each(int a, int b) {
        int s = 0;
        for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) for (int k = 0; k < 3; k++) s += a * b * i * j * k;
        return s;
    }

    static int inTurn(int a, int b) {
        for (int i = 0; i < 3; i++) a += b ^ i;
        int s = 0;
        for (int i = 0; i < 3; i++) s ^= i + a * b;
        return s;
    }
}

/// The tests look for the loads.
class Fields {
    static int factor = 3, total, latest;

    static int read(int a) { int s = 0; for (int i = 0; i < 4; i++) s ^= i + a * factor; return s; }
    static int otherWritten(int a) { for (int i = 0; i < 4; i++) total = a += i ^ factor; return a; }

    static int written(int a) {
        int s = 0;
        for (int i = 0; i < 4; i++) { s += latest; latest = a + i; }
        latest = 0;
        return s;
    }
}

/// The tests look for the guards, and for what relies on them. No guard fails.
class Checked {
    static class Cell { int value = 5; }

    static Cell cell = new Cell();
    static int[] table = {2, 3, 5, 7};

    static int quotient(int a, int b) { int s = 0; for (int i = 0; i < 4; i++) s ^= i + a / (b | 1); return s; }
    static int field(int a) { int s = a; for (int i = 0; i < 4; i++) s ^= i + cell.value; return s; }
    static int element(int a) { int s = 0; for (int i = 0; i < 4; i++) s ^= i + table[a & 3]; return s; }
}

/// Here a guard would fail before a loop that never reaches it.
class Bets {
    static int[] table = {2, 3, 5, 7};

    static int neverRuns(int a) { int s = 1; for (int i = 0; i < (a & 3); i++) s += 100 / a; return s; }
    static int neverReached(int a) { int s = a; for (int i = 0; i < 4; i++) if (i >= a >>> 2 << 2) s += table[a]; return s; }
}

/// These only look as if something could move.
class Staying {
    static class Cell { int value; Cell(int value) { this.value = value; } }

    static int counter;

    /// It is never inlined.
    private static void count() { counter++; }

    static int called(int a) {
        counter = a;
        int s = 0;
        for (int i = 0; i < 4; i++) { s += counter; count(); }
        return s;
    }

    static int sameArray(int a) {
        int[] v = {a, 1}, w = a > 0 ? v : new int[2];
        int s = 0;
        for (int i = 0; i < 4; i++) { s += v[0]; w[0] = i; }
        return s;
    }

    static int fresh(int a) {
        int s = 0;
        for (int i = 0; i < 4; i++) { int[] v = new int[2]; s += v[a & 1]++; }
        return s;
    }

    static int tested(int a, int b) { int s = 0; for (int i = 0; i < 4; i++) if (b != 0) s += a / b; return s; }

    static int maybeNull(int a) {
        Cell cell = a > 0 ? new Cell(a) : null;
        int s = 0;
        for (int i = 0; i < 4; i++) if (cell != null) s += cell.value;
        return s;
    }

    static int whichThrows(int a, int b) {
        int[] v = new int[a & 1];
        int s = 0;
        for (int i = 0; i < 4; i++) s += v[i] + 100 / b;
        return s;
    }
}
