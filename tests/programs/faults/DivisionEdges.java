// Division by zero throws, and the smallest value divided by -1 wraps. Both trap in Wasm.
public class DivisionEdges {
    static String divide(long a, long b) {
        var row = new StringBuilder();
        try { row.append(a / b); } catch (ArithmeticException e) { row.append(e); }
        try { row.append(' ').append(a % b); } catch (ArithmeticException e) { row.append(e); }
        int high = (int) (a >> 32);
        try { row.append(' ').append(high / (int) b); } catch (ArithmeticException e) { row.append(e); }
        try { row.append(' ').append(high % (int) b); } catch (ArithmeticException e) { row.append(e); }
        return row.toString();
    }

    public static void main(String[] args) {
        for (int round = 0; round <= 60; round++) {
            for (long divisor : new long[] {0, -1, 1L << 32}) {
                String row = divide(Long.MIN_VALUE, divisor);
                if (round % 60 == 0) System.out.println(row);
            }
        }
    }
}
