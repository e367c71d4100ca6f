import java.util.Set;
import java.util.TreeSet;

/// The definitions, word for word. They search the whole graph once for each block, which only a small graph allows.
final class Definitions implements Answers {
    private final FlowGraph graph;
    /// For each block, those that the entry reaches without it.
    private final boolean[][] reachedWithout;

    Definitions(FlowGraph graph) {
        this.graph = graph;
        reachedWithout = new boolean[graph.size()][graph.size()];
        for (int block = 0; block < graph.size(); block++) {
            reach(0, block, reachedWithout[block]);
        }
    }

    @Override
    public FlowGraph graph() {
        return graph;
    }

    @Override
    public int parent(int block) {
        int nearest = 0;
        for (int other = 0; other < graph.size(); other++) {
            if (other != block && dominates(other, block) && dominates(nearest, other)) {
                nearest = other;
            }
        }
        return nearest;
    }

    @Override
    public Set<Integer> frontier(int block) {
        var frontier = new TreeSet<Integer>();
        for (int other = 0; other < graph.size(); other++) {
            if (dominatesPredecessor(block, other) && (other == block || !dominates(block, other))) {
                frontier.add(other);
            }
        }
        return frontier;
    }

    @Override
    public Set<Integer> loop(int header) {
        var blocks = new TreeSet<Integer>();
        if (dominatesPredecessor(header, header)) {
            for (int block = 0; block < graph.size(); block++) {
                if (block == header || reachesLatch(block, header)) {
                    blocks.add(block);
                }
            }
        }
        return blocks;
    }

    private boolean dominates(int above, int block) {
        return !reachedWithout[above][block];
    }

    private boolean dominatesPredecessor(int above, int block) {
        for (int predecessor : graph.predecessors(block)) {
            if (dominates(above, predecessor)) {
                return true;
            }
        }
        return false;
    }

    private boolean reachesLatch(int block, int header) {
        var isReached = new boolean[graph.size()];
        reach(block, header, isReached);
        for (int predecessor : graph.predecessors(header)) {
            if (dominates(header, predecessor) && isReached[predecessor]) {
                return true;
            }
        }
        return false;
    }

    private void reach(int block, int avoided, boolean[] isReached) {
        if (block != avoided && !isReached[block]) {
            isReached[block] = true;
            for (int successor : graph.successors(block)) {
                reach(successor, avoided, isReached);
            }
        }
    }
}
