import java.util.*;

/// A method as basic blocks of assignments to variables. It can be printed and run, in SSA form or not.
public final class Routine {
    private static final int MAX_JUMPS = 10_000;

    /// They count as assigned at the start of the entry.
    public final List<Variable> parameters;
    /// The first is the entry. It has no predecessor, and every block can be reached from it.
    public final List<BasicBlock> blocks = new ArrayList<>();

    public Routine(List<Variable> parameters) {
        this.parameters = List.copyOf(parameters);
    }

    public BasicBlock entry() {
        return blocks.getFirst();
    }

    public BasicBlock addBlock() {
        blocks.add(new BasicBlock(blocks.size()));
        return blocks.getLast();
    }

    /// Gives what it returns. A division by zero throws, as in Java.
    public int run(int... arguments) {
        var values = new IdentityHashMap<Variable, Integer>();
        for (int index = 0; index < parameters.size(); index++) {
            values.put(parameters.get(index), arguments[index]);
        }
        BasicBlock block = entry();
        for (int jumps = 0; jumps < MAX_JUMPS; jumps++) {
            for (Statement statement : block.statements) {
                int first = read(statement.arguments[0], values);
                int second = statement.arguments.length > 1 ? read(statement.arguments[1], values) : 0;
                values.put(statement.target, statement.operation.apply(first, second));
            }
            int operand = read(block.operand, values);
            BasicBlock next = block.successorFor(operand);
            if (next == null) {
                return operand;
            }
            runPhis(next.phis, next.predecessors.indexOf(block), values);
            block = next;
        }
        throw new IllegalStateException("it has not ended after " + MAX_JUMPS + " jumps");
    }

    private static void runPhis(List<Statement> phis, int edge, Map<Variable, Integer> values) {
        var results = new int[phis.size()];
        for (int index = 0; index < results.length; index++) {
            results[index] = read(phis.get(index).arguments[edge], values);
        }
        for (int index = 0; index < results.length; index++) {
            values.put(phis.get(index).target, results[index]);
        }
    }

    private static int read(Atom atom, Map<Variable, Integer> values) {
        if (atom instanceof Constant constant) {
            return constant.value();
        }
        Integer value = values.get(atom);
        if (value == null) {
            throw new IllegalStateException(atom + " is read before it has a value");
        }
        return value;
    }

    @Override
    public String toString() {
        var text = new StringJoiner("\n");
        for (BasicBlock block : blocks) {
            text.add(block == entry() ? block + ", with " + parameters + ":" : block + ", from " + block.predecessors + ":");
            for (List<Statement> statements : List.of(block.phis, block.statements)) {
                for (Statement statement : statements) {
                    text.add("    " + statement);
                }
            }
            text.add("    " + block.describeExit());
        }
        return text.toString();
    }
}
