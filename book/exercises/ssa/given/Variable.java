/// A place for an `int`, such as `l2` for a local or `s0` for the bottom of the operand stack. Each is equal only to itself.
public final class Variable implements Atom {
    private final String name;
    private final Variable original;
    private int versions;

    public Variable(String name) {
        this.name = name;
        original = this;
    }

    private Variable(Variable original) {
        name = original.name + "." + ++original.versions;
        this.original = original;
    }

    /// A new variable, whose name is such as `l2.1`.
    public Variable newVersion() {
        return new Variable(original);
    }

    /// The variable of which this is a version, or else this one.
    public Variable original() {
        return original;
    }

    @Override
    public String toString() {
        return name;
    }
}
