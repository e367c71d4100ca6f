import java.util.HashSet;
import java.util.Set;

/// A large graph, whose answers are known from the way in which it is made.
///
/// A *region* is a head, two smaller regions side by side or else nothing, and a tail. Its blocks are numbered in that
/// order. The tails of the smallest regions may go back to their heads.
final class Nest implements Answers {
    private static final int NONE = -1;

    private final int[][] successors;
    private final int[] parents;
    /// For each block, the tail of the region around its own.
    private final int[] exits;
    private final FlowGraph graph;

    Nest(int depth) {
        int size = 1 + sizeOf(depth);
        successors = new int[size][];
        parents = new int[size];
        exits = new int[size];
        successors[0] = new int[] {1};
        exits[0] = NONE;
        addRegion(1, depth, 0, NONE);
        graph = new FlowGraph(successors);
    }

    private static int sizeOf(int depth) {
        return (4 << depth) - 2;
    }

    private void addRegion(int head, int depth, int parent, int exit) {
        int tail = head + sizeOf(depth) - 1;
        parents[head] = parent;
        parents[tail] = head;
        exits[head] = exits[tail] = exit;
        if (depth == 0) {
            successors[head] = new int[] {tail};
            successors[tail] = new int[] {head, exit};
            return;
        }
        successors[head] = new int[] {head + 1, head + 1 + sizeOf(depth - 1)};
        successors[tail] = exit == NONE ? new int[0] : new int[] {exit};
        for (int inner : successors[head]) {
            addRegion(inner, depth - 1, head, tail);
        }
    }

    @Override
    public FlowGraph graph() {
        return graph;
    }

    @Override
    public int parent(int block) {
        return parents[block];
    }

    @Override
    public Set<Integer> frontier(int block) {
        var frontier = new HashSet<Integer>();
        if (exits[block] != NONE) {
            frontier.add(exits[block]);
        }
        if (isHeader(block)) {
            frontier.add(block);
        } else if (isHeader(parents[block])) {
            frontier.add(parents[block]);
        }
        return frontier;
    }

    @Override
    public Set<Integer> loop(int header) {
        return isHeader(header) ? Set.of(header, header + 1) : Set.of();
    }

    private boolean isHeader(int block) {
        return block != 0 && successors[block].length == 1 && parents[successors[block][0]] == block;
    }
}
