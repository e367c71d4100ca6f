import java.util.*;
import siphon.jit.*;
import siphon.jit.ir.*;

/// Loop-invariant code motion: what is the same in each iteration is done once, before the loop.
public class Hoisting implements Pass {
    @Override
    public void run(Graph graph, Questions vm) {
        for (Loop loop : Cfg.of(graph).loops()) {
            hoist(graph, loop);
        }
    }

    private static void hoist(Graph graph, Loop loop) {
        var contents = new Contents(graph, loop);
        var preheader = new ArrayList<>(graph.block(loop.preheader()).body());
        boolean isBehindTest = false;
        // In this order a node comes after its arguments.
        for (Block block : loop.blocks()) {
            var staying = new ArrayList<Value>();
            for (Value value : graph.block(block).body()) {
                Node node = graph.node(value);
                if (contents.isInvariant(node) && (node.op().canRunAnywhere() || !isBehindTest)) {
                    preheader.add(node.op() instanceof Op.Guard ? betOnEntry(graph, loop, node) : value);
                    contents.values.clear(value.index());
                } else {
                    staying.add(value);
                    isBehindTest |= node.op() instanceof Op.Guard || node.op() instanceof Op.CheckStore;
                }
            }
            graph.set(block, graph.block(block).withBody(staying));
            isBehindTest |= contents.mayProtect(graph.block(block).exit());
        }
        graph.set(loop.preheader(), graph.block(loop.preheader()).withBody(preheader));
    }

    /// A guard with the same condition, for the preheader. If it fails, the loop is to blame.
    private static Value betOnEntry(Graph graph, Loop loop, Node guard) {
        var op = new Op.Guard(((Op.Guard) guard.op()).expected(), Speculation.INVARIANT_CHECK);
        Optional<State> state = Optional.of(LoopEntry.state(graph, loop));
        Origin origin = graph.node(graph.block(loop.header()).body().getFirst()).origin();
        return graph.addNode(new Node(op, guard.arguments(), guard.kind(), state, origin));
    }

    /// What is in a loop.
    private static class Contents {
        private final Graph graph;
        /// The indices of those that are still defined there.
        private final BitSet values = new BitSet();
        private final List<Op> writers = new ArrayList<>();
        private boolean mayBet;

        Contents(Graph graph, Loop loop) {
            this.graph = graph;
            for (Block block : loop.blocks()) {
                for (Value parameter : graph.block(block).parameters()) {
                    values.set(parameter.index());
                }
                for (Value value : graph.block(block).body()) {
                    values.set(value.index());
                    Op op = graph.node(value).op();
                    if (op.writesMemory()) {
                        writers.add(op);
                    }
                    mayBet |= block.index() == loop.header().index() && op instanceof Op.Poll poll && poll.mayHoist();
                }
            }
        }

        boolean isInvariant(Node node) {
            for (Value argument : node.arguments()) {
                if (values.get(argument.index())) {
                    return false;
                }
            }
            return switch (node.op()) {
                case Op.Guard _ -> mayBet;
                case Op.Load(Place place) -> !mayWrite(place);
                case Op op -> op.isPure();
            };
        }

        private boolean mayWrite(Place place) {
            for (Op writer : writers) {
                if (writer.mayWrite(place)) {
                    return true;
                }
            }
            return false;
        }

        /// Whether an invariant node may rely on it. A comparison that changes, such as `i < n`, says nothing of those.
        boolean mayProtect(Exit exit) {
            if (exit instanceof Exit.Branch(Value condition, _, _)) {
                return !(graph.node(condition).op() instanceof Op.Test && values.get(condition.index()));
            }
            return exit instanceof Exit.Switch;
        }
    }
}
