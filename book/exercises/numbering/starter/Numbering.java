import java.util.*;
import siphon.jit.*;
import siphon.jit.ir.*;

/// Value numbering: nothing is computed twice.
public class Numbering implements Pass {
    @Override
    public void run(Graph graph, Questions vm) {
        number(graph, Cfg.of(graph));
    }

    private static void number(Graph graph, Cfg cfg) {
        var replacements = new Replacements();
        // In this order a block comes after those that dominate it.
        for (Block block : cfg.order()) {
            for (Value value : graph.block(block).body()) {
                // Start here: if an earlier node has the same value, call replacements.insert(value, earlier).
            }
        }
        replacements.apply(graph);
    }
}
