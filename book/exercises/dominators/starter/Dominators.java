import java.util.*;

/// Which blocks of a graph lie on every path to which others, and what follows from that.
public class Dominators {
    private final FlowGraph graph;

    /// Work out here whatever many questions will need.
    public Dominators(FlowGraph graph) {
        this.graph = graph;
    }

    /// The block's immediate dominator. That of the entry is the entry.
    public int parent(int block) {
        throw new UnsupportedOperationException("Start by putting the blocks in reverse postorder, and then write parent.");
    }

    /// The blocks at which this one's dominance ends.
    public Set<Integer> frontier(int block) {
        throw new UnsupportedOperationException("Write frontier, once parent works.");
    }

    /// The blocks of the natural loop that has this header. There are none if it is no header.
    public Set<Integer> loop(int header) {
        throw new UnsupportedOperationException("Write loop, once parent works.");
    }
}
