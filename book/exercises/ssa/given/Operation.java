import java.util.Locale;

/// What a statement computes. A comparison gives 1 or 0.
public enum Operation {
    PHI, COPY,
    NEGATE, TO_BYTE, TO_CHAR, TO_SHORT,
    ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED, AND, OR, XOR,
    EQUAL, NOT_EQUAL, LESS, GREATER_OR_EQUAL, GREATER, LESS_OR_EQUAL;

    /// One that has a single argument ignores `b`.
    public int apply(int a, int b) {
        return switch (this) {
            case PHI -> throw new IllegalStateException("a phi belongs in a block's phis, and not among its statements");
            case COPY -> a;
            case NEGATE -> -a;
            case TO_BYTE -> (byte) a;
            case TO_CHAR -> (char) a;
            case TO_SHORT -> (short) a;
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case REMAINDER -> a % b;
            case SHIFT_LEFT -> a << b;
            case SHIFT_RIGHT -> a >> b;
            case SHIFT_RIGHT_UNSIGNED -> a >>> b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case EQUAL -> a == b ? 1 : 0;
            case NOT_EQUAL -> a != b ? 1 : 0;
            case LESS -> a < b ? 1 : 0;
            case GREATER_OR_EQUAL -> a >= b ? 1 : 0;
            case GREATER -> a > b ? 1 : 0;
            case LESS_OR_EQUAL -> a <= b ? 1 : 0;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
