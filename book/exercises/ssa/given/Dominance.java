import java.util.*;

/// A routine's dominators, straight from their definition. That is slow, but these routines are small.
public final class Dominance {
    private final List<BasicBlock> blocks;
    /// For each block, those that the entry reaches without it.
    private final boolean[][] reachedWithout;
    private final List<List<BasicBlock>> children = new ArrayList<>();

    public Dominance(Routine routine) {
        blocks = routine.blocks;
        reachedWithout = new boolean[blocks.size()][blocks.size()];
        for (BasicBlock block : blocks) {
            reach(routine.entry(), block, reachedWithout[block.index]);
            children.add(new ArrayList<>());
        }
        for (BasicBlock block : blocks.subList(1, blocks.size())) {
            children.get(parent(block).index).add(block);
        }
    }

    /// Whether every path to `block` goes through `above`. A block dominates itself.
    public boolean dominates(BasicBlock above, BasicBlock block) {
        return !reachedWithout[above.index][block.index];
    }

    /// The blocks whose immediate dominator is this one.
    public List<BasicBlock> children(BasicBlock block) {
        return children.get(block.index);
    }

    /// The blocks that this one does not strictly dominate, although it dominates one of their predecessors.
    public Set<BasicBlock> frontier(BasicBlock block) {
        var frontier = new LinkedHashSet<BasicBlock>();
        for (BasicBlock predecessor : blocks) {
            if (dominates(block, predecessor)) {
                for (BasicBlock other : predecessor.successors) {
                    if (other == block || !dominates(block, other)) {
                        frontier.add(other);
                    }
                }
            }
        }
        return frontier;
    }

    private BasicBlock parent(BasicBlock block) {
        BasicBlock nearest = blocks.getFirst();
        for (BasicBlock other : blocks) {
            if (other != block && dominates(other, block) && dominates(nearest, other)) {
                nearest = other;
            }
        }
        return nearest;
    }

    private static void reach(BasicBlock block, BasicBlock avoided, boolean[] isReached) {
        if (block != avoided && !isReached[block.index]) {
            isReached[block.index] = true;
            for (BasicBlock successor : block.successors) {
                reach(successor, avoided, isReached);
            }
        }
    }
}
