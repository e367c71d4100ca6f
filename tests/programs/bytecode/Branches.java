// Every conditional branch, both switches, and loops with several exits.
public class Branches {
    static int compare(int a, int b) {
        int bits = 0;
        if (a == b) bits |= 1;
        if (a != b) bits |= 2;
        if (a < b) bits |= 4;
        if (a <= b) bits |= 8;
        if (a > b) bits |= 16;
        if (a >= b) bits |= 32;
        return bits << 6 | (a == 0 ? 1 : 0) | (a != 0 ? 2 : 0) | (a < 0 ? 4 : 0) | (a <= 0 ? 8 : 0)
                | (a > 0 ? 16 : 0) | (a >= 0 ? 32 : 0);
    }

    static int compare(Object a, Object b) {
        return (a == b ? 1 : 0) | (a != b ? 2 : 0) | (a == null ? 4 : 0) | (b != null ? 8 : 0);
    }

    static int select(int key) {
        int result = 0;
        switch (key) {
            case -1: result += 1;
            case 0: result += 2; break;
            default: result += 4;
            case 2: case 3: result += 8;
        }
        switch (key) {
            case Integer.MAX_VALUE - 2, Integer.MAX_VALUE - 1, Integer.MAX_VALUE -> result += 16;
        }
        switch (key) {
            case Integer.MIN_VALUE -> result += 100;
            case -1000, 3 -> result += 200;
            case Integer.MAX_VALUE -> result += 300;
        }
        // "Aa" and "BB" have the same hash code.
        return result + switch (key < 0 ? "Aa" : key > 2 ? "BB" : "") {
            case "Aa" -> 1000;
            case "BB" -> 2000;
            default -> 0;
        };
    }

    static int search(int seed) {
        int steps = 0;
        outer:
        for (int i = 0; i < 6; i++) {
            int j = 0;
            do {
                steps++;
                if ((seed + j) % 3 == 0 && i < 2 || j > 4) continue outer;
                if (i * j == (seed & 7) + 3) break outer;
            } while (++j < i);
            steps += 100;
        }
        return steps;
    }

    public static void main(String[] args) {
        int[] keys = {Integer.MIN_VALUE, -1000, -2, -1, 0, 1, 2, 3, 4, Integer.MAX_VALUE};
        Object[] objects = {null, "a", "b"};
        for (int round = 0; round < 10; round++) {
            for (int key : keys) {
                int[] row = {
                    key, compare(key, 1), select(key), search(key), compare(objects[key & 1], objects[round % 3])
                };
                System.out.println(java.util.Arrays.toString(row));
            }
        }
    }
}
