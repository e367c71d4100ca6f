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
        var preheader = new ArrayList<>(graph.block(loop.preheader()).body());
        // In this order a node comes after its arguments.
        for (Block block : loop.blocks()) {
            var staying = new ArrayList<Value>();
            for (Value value : graph.block(block).body()) {
                // Start here: if the node is invariant and can run anywhere, add it to `preheader` instead.
                staying.add(value);
            }
            graph.set(block, graph.block(block).withBody(staying));
        }
        graph.set(loop.preheader(), graph.block(loop.preheader()).withBody(preheader));
    }
}
