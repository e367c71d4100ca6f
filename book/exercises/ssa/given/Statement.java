import java.util.*;

/// An assignment, such as `s0 = add s0, s1`. You may change its target and its arguments.
public final class Statement {
    public Variable target;
    public final Operation operation;
    public final Atom[] arguments;

    public Statement(Variable target, Operation operation, Atom... arguments) {
        this.target = target;
        this.operation = operation;
        this.arguments = arguments;
    }

    /// A phi for a block. It has an argument for each predecessor, in their order, and at first they are all the variable.
    public static Statement phi(Variable variable, BasicBlock block) {
        var arguments = new Atom[block.predecessors.size()];
        Arrays.fill(arguments, variable);
        return new Statement(variable, Operation.PHI, arguments);
    }

    @Override
    public String toString() {
        var text = new StringJoiner(", ", target + " = " + operation + " ", "");
        for (Atom argument : arguments) {
            text.add(String.valueOf(argument));
        }
        return text.toString();
    }
}
