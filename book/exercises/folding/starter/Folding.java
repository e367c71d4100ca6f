import java.util.*;
import siphon.jit.*;
import siphon.jit.ir.*;

/// Constant folding, and some algebra for integers.
public class Folding implements Pass {
    /// With this name it takes the place of Siphon's own.
    @Override
    public String name() {
        return "fold";
    }

    @Override
    public void run(Graph graph, Questions vm) {
        var replacements = new Replacements();
        // In this order a node comes after its arguments.
        for (Block block : Cfg.of(graph).order()) {
            for (Value value : graph.block(block).body()) {
                updateArguments(graph, value, replacements);
                Value simpler = simplify(graph, value);
                if (simpler.index() != value.index()) {
                    replacements.insert(value, simpler);
                }
            }
        }
        replacements.apply(graph);
    }

    /// Lets a node see the constants that its arguments have just become.
    private static void updateArguments(Graph graph, Value value, Replacements replacements) {
        Node node = graph.node(value);
        var arguments = new ArrayList<>(node.arguments());
        arguments.replaceAll(replacements::get);
        graph.set(value, node.with(node.op(), arguments));
    }

    /// Gives a value that is equal to this one, or else this one. It may also change the node itself.
    private static Value simplify(Graph graph, Value value) {
        // Start here: if the node is an Op.Binary of two constants, give graph.constant(kind, result).
        return value;
    }
}
