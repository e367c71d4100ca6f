import java.util.*;
import siphon.jit.*;
import siphon.jit.ir.*;

/// Java's arithmetic on the bits of constants. An int is computed as a long, which `Graph.constant` cuts down.
class Arithmetic {
    /// The bits that a node comes to, if it is arithmetic on constants and does not throw.
    static OptionalLong evaluate(Graph graph, Node node) {
        List<Value> arguments = node.arguments();
        if (arguments.isEmpty() || graph.bits(arguments.getFirst()).isEmpty() || graph.bits(arguments.getLast()).isEmpty()) {
            return OptionalLong.empty();
        }
        Kind kind = graph.kind(arguments.getFirst());
        long left = graph.bits(arguments.getFirst()).getAsLong();
        long right = graph.bits(arguments.getLast()).getAsLong();
        boolean isReal = kind == Kind.FLOAT || kind == Kind.DOUBLE;
        return switch (node.op()) {
            case Op.Negate() -> OptionalLong.of(isReal ? bits(kind, -real(kind, left)) : -left);
            case Op.Convert(BasicType to) -> OptionalLong.of(isReal ? convert(real(kind, left), to) : convert(left, to));
            // A double is precise enough that rounding a float's result twice does no harm.
            case Op.Binary(Operator operator) when isReal ->
                OptionalLong.of(bits(kind, compute(operator, real(kind, left), real(kind, right))));
            case Op.Binary(Operator operator) when right != 0 || !divides(operator) ->
                OptionalLong.of(compute(kind, operator, left, right));
            default -> OptionalLong.empty();
        };
    }

    private static boolean divides(Operator operator) {
        return operator == Operator.DIVIDE || operator == Operator.REMAINDER;
    }

    private static long compute(Kind kind, Operator operator, long left, long right) {
        long distance = right & (kind == Kind.INT ? 31 : 63);
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
            case SHIFT_LEFT -> left << distance;
            case SHIFT_RIGHT -> left >> distance;
            case SHIFT_RIGHT_UNSIGNED -> kind == Kind.INT ? (int) left >>> distance : left >>> distance;
        };
    }

    private static double compute(Operator operator, double left, double right) {
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
            default -> throw new IllegalArgumentException(operator + " is only for integers");
        };
    }

    private static long convert(long integer, BasicType to) {
        return switch (to) {
            case BOOLEAN -> integer & 1;
            case BYTE -> (byte) integer;
            case CHAR -> (char) integer;
            case SHORT -> (short) integer;
            case FLOAT -> bits(Kind.FLOAT, (float) integer);
            case DOUBLE -> bits(Kind.DOUBLE, integer);
            default -> integer;
        };
    }

    private static long convert(double real, BasicType to) {
        return switch (to) {
            case FLOAT, DOUBLE -> bits(to.kind(), real);
            case LONG -> (long) real;
            default -> (int) real;
        };
    }

    private static double real(Kind kind, long bits) {
        return kind == Kind.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private static long bits(Kind kind, double real) {
        return kind == Kind.FLOAT ? Float.floatToRawIntBits((float) real) : Double.doubleToRawLongBits(real);
    }
}
