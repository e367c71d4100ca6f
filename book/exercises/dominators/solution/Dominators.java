import java.util.*;

/// Which blocks of a graph lie on every path to which others, and what follows from that.
public class Dominators {
    private static final int UNKNOWN = -1;

    private final FlowGraph graph;
    /// The position of each block in reverse postorder. A block's dominators all come before it.
    private final int[] ranks;
    private final int[] parents;
    private final List<Set<Integer>> frontiers = new ArrayList<>();

    public Dominators(FlowGraph graph) {
        this.graph = graph;
        var postorder = new ArrayList<Integer>();
        visit(0, new boolean[graph.size()], postorder);
        List<Integer> order = postorder.reversed();
        ranks = new int[graph.size()];
        for (int rank = 0; rank < order.size(); rank++) {
            ranks[order.get(rank)] = rank;
        }
        parents = new int[graph.size()];
        findParents(order);
        findFrontiers();
    }

    /// The block's immediate dominator. That of the entry is the entry.
    public int parent(int block) {
        return parents[block];
    }

    /// The blocks at which this one's dominance ends.
    public Set<Integer> frontier(int block) {
        return frontiers.get(block);
    }

    /// The blocks of the natural loop that has this header. There are none if it is no header.
    public Set<Integer> loop(int header) {
        var blocks = new HashSet<Integer>();
        for (int latch : graph.predecessors(header)) {
            if (commonDominator(header, latch) == header) {
                blocks.add(header);
                addWithPredecessors(latch, blocks);
            }
        }
        return blocks;
    }

    private void visit(int block, boolean[] isSeen, List<Integer> postorder) {
        isSeen[block] = true;
        for (int successor : graph.successors(block)) {
            if (!isSeen[successor]) {
                visit(successor, isSeen, postorder);
            }
        }
        postorder.add(block);
    }

    private void findParents(List<Integer> order) {
        Arrays.fill(parents, 1, parents.length, UNKNOWN);
        boolean hasChanged = true;
        while (hasChanged) {
            hasChanged = false;
            for (int block : order.subList(1, order.size())) {
                int parent = UNKNOWN;
                for (int predecessor : graph.predecessors(block)) {
                    if (parents[predecessor] != UNKNOWN) {
                        parent = parent == UNKNOWN ? predecessor : commonDominator(parent, predecessor);
                    }
                }
                hasChanged |= parent != parents[block];
                parents[block] = parent;
            }
        }
    }

    /// The nearest block that dominates both.
    private int commonDominator(int one, int other) {
        while (one != other) {
            if (ranks[one] > ranks[other]) {
                one = parents[one];
            } else {
                other = parents[other];
            }
        }
        return one;
    }

    private void findFrontiers() {
        for (int block = 0; block < graph.size(); block++) {
            frontiers.add(new HashSet<>());
        }
        for (int block = 0; block < graph.size(); block++) {
            for (int predecessor : graph.predecessors(block)) {
                for (int above = predecessor; above != parents[block]; above = parents[above]) {
                    frontiers.get(above).add(block);
                }
            }
        }
    }

    private void addWithPredecessors(int block, Set<Integer> blocks) {
        if (blocks.add(block)) {
            for (int predecessor : graph.predecessors(block)) {
                addWithPredecessors(predecessor, blocks);
            }
        }
    }
}
