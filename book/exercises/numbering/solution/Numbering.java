import java.util.*;
import siphon.jit.*;
import siphon.jit.ir.*;

/// Value numbering: nothing is computed twice.
public class Numbering implements Pass {
    private static final Set<Operator> COMMUTATIVE =
        EnumSet.of(Operator.ADD, Operator.MULTIPLY, Operator.AND, Operator.OR, Operator.XOR);

    /// Pure nodes with equal keys have the same value.
    ///
    /// @param arguments the indices of their values
    private record Key(Op op, List<Integer> arguments) {
        static Key of(Node node, Replacements replacements) {
            var arguments = new ArrayList<Integer>();
            for (Value argument : node.arguments()) {
                arguments.add(replacements.get(argument).index());
            }
            if (node.op() instanceof Op.Binary(Operator operator) && COMMUTATIVE.contains(operator)) {
                Collections.sort(arguments);
            }
            return new Key(node.op(), arguments);
        }
    }

    private record Occurrence(Block block, Value value) {}

    @Override
    public void run(Graph graph, Questions vm) {
        Cfg cfg = Cfg.of(graph);
        number(graph, cfg);
        if (hoist(graph, cfg)) {
            number(graph, cfg);
        }
    }

    private static void number(Graph graph, Cfg cfg) {
        var replacements = new Replacements();
        var seen = new HashMap<Key, List<Occurrence>>();
        // In this order a block comes after those that dominate it.
        for (Block block : cfg.order()) {
            for (Value value : graph.block(block).body()) {
                Node node = graph.node(value);
                if (!node.op().isPure()) {
                    continue;
                }
                List<Occurrence> equals = seen.computeIfAbsent(Key.of(node, replacements), _ -> new ArrayList<>());
                Value earlier = dominating(equals, block, cfg);
                if (earlier != null) {
                    replacements.insert(value, earlier);
                } else {
                    equals.add(new Occurrence(block, value));
                }
            }
        }
        replacements.apply(graph);
    }

    private static Value dominating(List<Occurrence> occurrences, Block block, Cfg cfg) {
        for (Occurrence occurrence : occurrences) {
            if (cfg.dominates(occurrence.block(), block)) {
                return occurrence.value();
            }
        }
        return null;
    }

    /// Computes before each branch what both of its sides do, and says whether there was any such thing.
    private static boolean hoist(Graph graph, Cfg cfg) {
        var replacements = new Replacements();
        boolean hasMoved = false;
        // From the bottom up, a value can rise past several branches.
        for (Block block : cfg.order().reversed()) {
            if (graph.block(block).exit() instanceof Exit.Branch(_, Block one, Block other)) {
                hasMoved |= hoistTwins(graph, block, one, other, replacements);
            }
        }
        replacements.apply(graph);
        return hasMoved;
    }

    /// A branch's targets have no other predecessor. So arguments that both sides use are from above it, and at hand.
    private static boolean hoistTwins(Graph graph, Block block, Block one, Block other, Replacements replacements) {
        var candidates = new ArrayList<>(graph.block(other).body());
        var staying = new ArrayList<Value>();
        var above = new ArrayList<>(graph.block(block).body());
        for (Value value : graph.block(one).body()) {
            int twin = findTwin(graph, graph.node(value), candidates, replacements);
            if (twin >= 0) {
                replacements.insert(candidates.remove(twin), value);
                above.add(value);
            } else {
                staying.add(value);
            }
        }
        boolean hasMoved = above.size() > graph.block(block).body().size();
        graph.set(block, graph.block(block).withBody(above));
        graph.set(one, graph.block(one).withBody(staying));
        graph.set(other, graph.block(other).withBody(candidates));
        return hasMoved;
    }

    /// The index of a candidate that has the same value, or -1 if there is none or the node may not move.
    private static int findTwin(Graph graph, Node node, List<Value> candidates, Replacements replacements) {
        if (!node.op().canRunAnywhere()) {
            return -1;
        }
        Key key = Key.of(node, replacements);
        for (int index = 0; index < candidates.size(); index++) {
            if (key.equals(Key.of(graph.node(candidates.get(index)), replacements))) {
                return index;
            }
        }
        return -1;
    }
}
