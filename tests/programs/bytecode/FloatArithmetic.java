// Every float and double instruction, on every pair of edge values. Results print as bits.
public class FloatArithmetic {
    static final String[] NAMES = "add sub mul div rem neg cmp".split(" ");
    static final double[] EDGES = {
        0, -0.0, 1, -5.5, 0.1, Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.NEGATIVE_INFINITY, Double.NaN
    };

    static float apply(int operation, float a, float b) {
        switch (operation) {
            case 0: return a + b;
            case 1: return a - b;
            case 2: return a * b;
            case 3: return a / b;
            case 4: return a % b;
            case 5: return -a;
            default: return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a == b ? 4 : 0) | (a > b ? 8 : 0);
        }
    }

    static double apply(int operation, double a, double b) {
        switch (operation) {
            case 0: return a + b;
            case 1: return a - b;
            case 2: return a * b;
            case 3: return a / b;
            case 4: return a % b;
            case 5: return -a;
            default: return (a < b ? 1 : 0) | (a != b ? 2 : 0) | (a >= b ? 4 : 0) | (a > b ? 8 : 0);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 100; i++) apply(i % 7, apply(i % 7, 1f, 2f), 3.0);
        for (int operation = 0; operation < NAMES.length; operation++) {
            for (int i = 0; i < EDGES.length; i++) {
                var floats = new StringBuilder("f").append(NAMES[operation]).append(i);
                var doubles = new StringBuilder("d").append(NAMES[operation]).append(i);
                for (double b : EDGES) {
                    float narrow = apply(operation, (float) EDGES[i], (float) b);
                    double wide = apply(operation, EDGES[i], b);
                    floats.append(' ').append(Integer.toHexString(Float.floatToIntBits(narrow)));
                    doubles.append(' ').append(Long.toHexString(Double.doubleToLongBits(wide)));
                }
                System.out.println(floats);
                System.out.println(doubles);
            }
        }
    }
}
