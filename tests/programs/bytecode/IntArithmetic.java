// Every int instruction, on every pair of edge values.
// modes: +eager (small enough to compile every method)
public class IntArithmetic {
    static final String[] NAMES = "add sub mul div rem shl shr ushr and or xor neg inc".split(" ");
    static final int[] EDGES = {0, 1, -1, 7, -7, 31, 32, 33, 46341, Integer.MAX_VALUE, Integer.MIN_VALUE};

    static int apply(int operation, int a, int b) {
        switch (operation) {
            case 0: return a + b;
            case 1: return a - b;
            case 2: return a * b;
            case 3: return b == 0 ? a / -1 : a / b;
            case 4: return b == 0 ? a % -1 : a % b;
            case 5: return a << b;
            case 6: return a >> b;
            case 7: return a >>> b;
            case 8: return a & b;
            case 9: return a | b;
            case 10: return a ^ b;
            case 11: return -a + ~b / 4 % 8;
            default:
                a += 127;
                b -= 32768;
                a++;
                return a ^ b;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 100; i++) apply(i % NAMES.length, i, i);
        for (int operation = 0; operation < NAMES.length; operation++) {
            for (int a : EDGES) {
                var row = new StringBuilder(NAMES[operation]).append(' ').append(a).append(':');
                for (int b : EDGES) row.append(' ').append(apply(operation, a, b));
                System.out.println(row);
            }
        }
    }
}
