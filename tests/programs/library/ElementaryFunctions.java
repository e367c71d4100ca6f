// Math prints HotSpot's digits where StrictMath is a unit off, and keeps Java's special cases.
import java.util.function.DoubleUnaryOperator;

public class ElementaryFunctions {
    static final double[] SPECIAL = {0, -0.0, 1, -1, 2, -3, 0.5, -0.5, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};

    public static void main(String[] args) {
        DoubleUnaryOperator[] functions = {Math::sin, Math::cos, Math::tan, Math::tanh, Math::exp, Math::log, Math::log10, Math::cbrt,
            x -> Math.pow(1.05, x), StrictMath::exp, StrictMath::log};
        for (var function : functions) {
            for (double x : SPECIAL) System.out.print(function.applyAsDouble(x) + " ");
            for (int x = 3; x < 30; x++) System.out.print(function.applyAsDouble(x) + " ");
            System.out.println();
        }
        for (double base : SPECIAL) {
            for (double exponent : SPECIAL) System.out.print(Math.pow(base, exponent) + " ");
            System.out.println();
        }
    }
}
