// A loop in a switch expression runs with the enclosing expression's operands still on the stack.
public class OperandsOnStack {
    static long combine(long a, double b, String c, float d, int e) {
        return a + (long) (b * d) + c.length() + e;
    }

    static long pending(int n) {
        return 5 + combine(n * (1L << 35), n / 8.0, Integer.toString(n), n, switch (n) {
            default -> {
                int sum = 0;
                for (int i = 0; i < n; i++) sum += new int[i & 7].length;
                yield sum;
            }
        });
    }

    static Object constructed(int n) {
        return new StringBuilder("sum ").append(new StringBuilder(switch (n) {
            default -> {
                long product = 1;
                for (int i = 0; i < n; i++) product = product * 31 + i;
                yield Long.toString(product);
            }
        }));
    }

    public static void main(String[] args) {
        for (int n = 500; n < 503; n++) {
            System.out.println(pending(n));
            System.out.println(constructed(n));
        }
    }
}
