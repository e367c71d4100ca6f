/// An `int`. Compare two with `equals`.
public record Constant(int value) implements Atom {
    // The interpreter runs these two much faster than those that a record has by default.

    @Override
    public boolean equals(Object other) {
        return other instanceof Constant constant && constant.value == value;
    }

    @Override
    public int hashCode() {
        return value;
    }

    @Override
    public String toString() {
        return Integer.toString(value);
    }
}
