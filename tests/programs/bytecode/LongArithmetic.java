// Every long instruction, on every pair of edge values.
public class LongArithmetic {
    static final String[] NAMES = "add sub mul div rem shl shr ushr and or xor neg cmp".split(" ");
    static final long[] EDGES = {0, 1, -1, -7, 63, 64, 65, 1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};

    static long apply(int operation, long a, long b) {
        switch (operation) {
            case 0: return a + b;
            case 1: return a - b;
            case 2: return a * b;
            case 3: return b == 0 ? a / -1L : a / b;
            case 4: return b == 0 ? a % -1L : a % b;
            case 5: return a << b;
            case 6: return a >> b;
            case 7: return a >>> b;
            case 8: return a & b;
            case 9: return a | b;
            case 10: return a ^ b;
            case 11: return -a + ~b / 4 % 8;
            default: return a < b ? -1 : a == b ? 0 : 1;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 100; i++) apply(i % NAMES.length, i, i);
        for (int operation = 0; operation < NAMES.length; operation++) {
            for (long a : EDGES) {
                var row = new StringBuilder(NAMES[operation]).append(' ').append(a).append(':');
                for (long b : EDGES) row.append(' ').append(apply(operation, a, b));
                System.out.println(row);
            }
        }
    }
}
