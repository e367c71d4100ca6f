import java.util.*;

/// Phis, then other statements, and then an exit. You may change the first two and the exit's operand, but not the edges.
public final class BasicBlock {
    /// Its position among its routine's blocks.
    public final int index;
    /// They all read their arguments at once, on the way in.
    public final List<Statement> phis = new ArrayList<>();
    public final List<Statement> statements = new ArrayList<>();
    /// It chooses the successor, or is returned if there is none. That of a plain jump is a constant.
    public Atom operand = new Constant(0);
    /// Neither has a block twice.
    public final List<BasicBlock> successors = new ArrayList<>(), predecessors = new ArrayList<>();

    private final Map<Integer, BasicBlock> cases = new TreeMap<>();
    private BasicBlock otherwise;

    BasicBlock(int index) {
        this.index = index;
    }

    /// Adds a statement at the end.
    public void add(Variable target, Operation operation, Atom... arguments) {
        statements.add(new Statement(target, operation, arguments));
    }

    /// Adds the edge that is taken if the operand has this value.
    public void addCase(int key, BasicBlock target) {
        cases.put(key, target);
        link(target);
    }

    /// Adds the edge that is taken if no case applies.
    public void addJump(BasicBlock target) {
        otherwise = target;
        link(target);
    }

    private void link(BasicBlock target) {
        if (!successors.contains(target)) {
            successors.add(target);
            target.predecessors.add(this);
        }
    }

    /// It is null if the block returns.
    BasicBlock successorFor(int value) {
        return cases.getOrDefault(value, otherwise);
    }

    String describeExit() {
        if (otherwise == null) {
            return "return " + operand;
        }
        return cases.isEmpty() ? "jump " + otherwise : "choose by " + operand + " from " + cases + ", or else " + otherwise;
    }

    @Override
    public String toString() {
        return "b" + index;
    }
}
