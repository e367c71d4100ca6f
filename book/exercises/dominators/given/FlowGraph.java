import java.util.*;
import siphon.jit.*;

/// Basic blocks, numbered from zero, and the edges between them. Block 0 is the entry. It has no predecessor, and every
/// block can be reached from it.
public final class FlowGraph {
    private final int[][] successors;
    private final int[][] predecessors;

    /// For each block, those that may come next.
    public FlowGraph(int[]... successors) {
        this.successors = successors;
        predecessors = new int[successors.length][0];
        for (int block = 0; block < size(); block++) {
            for (int successor : successors[block]) {
                int count = predecessors[successor].length;
                predecessors[successor] = Arrays.copyOf(predecessors[successor], count + 1);
                predecessors[successor][count] = block;
            }
        }
    }

    /// An empty entry, and then a method's blocks in the order of its bytecode. An exception counts as an edge.
    public static FlowGraph of(Body body) {
        List<Code.At> instructions = body.code().instructions();
        var blockAt = new int[body.code().end()];
        var edges = new ArrayList<BitSet>(List.of(new BitSet()));
        for (Code.At at : instructions) {
            if (body.types().isBlockStart(at.bci())) {
                edges.add(new BitSet());
            }
            blockAt[at.bci()] = edges.size() - 1;
        }
        edges.getFirst().set(1);
        for (Code.At at : instructions) {
            BitSet targets = edges.get(blockAt[at.bci()]);
            for (int target : at.instruction().branchTargets()) {
                targets.set(blockAt[target]);
            }
            if (at.instruction().fallsThrough() && blockAt[at.next()] != blockAt[at.bci()]) {
                targets.set(blockAt[at.next()]);
            }
            for (Code.ExceptionHandler handler : body.code().exceptionTable()) {
                if (handler.covers(at.bci())) {
                    targets.set(blockAt[handler.handler()]);
                }
            }
        }
        var successors = new int[edges.size()][];
        Arrays.setAll(successors, block -> edges.get(block).stream().toArray());
        return new FlowGraph(successors);
    }

    /// The number of blocks.
    public int size() {
        return successors.length;
    }

    /// The blocks to which an edge leads from this one.
    public int[] successors(int block) {
        return successors[block].clone();
    }

    /// The blocks from which an edge leads to this one.
    public int[] predecessors(int block) {
        return predecessors[block].clone();
    }

    /// A line such as `1 -> [2, 3]` for each block.
    @Override
    public String toString() {
        var text = new StringJoiner("\n");
        for (int block = 0; block < size(); block++) {
            text.add(block + " -> " + Arrays.toString(successors[block]));
        }
        return text.toString();
    }
}
