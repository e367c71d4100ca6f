import java.util.*;
import siphon.jit.*;
import siphon.jit.ir.*;

/// The moment just before a loop's first iteration, which is where a hoisted guard leaves for the interpreter.
public final class LoopEntry {
    private final Graph graph;
    /// What each of the header's parameters starts as, and the copy of each virtual object, by their indices.
    private final Map<Integer, Value> initial = new HashMap<>();

    private LoopEntry(Graph graph, Loop loop) {
        this.graph = graph;
        List<Value> parameters = graph.block(loop.header()).parameters();
        List<Value> passed = graph.block(loop.preheader()).exit().arguments();
        for (int index = 0; index < parameters.size(); index++) {
            initial.put(parameters.get(index).index(), passed.get(index));
        }
    }

    /// The state of the loop's poll, with the values that it has in the first iteration. The preheader can use it.
    public static State state(Graph graph, Loop loop) {
        Node poll = graph.node(graph.block(loop.header()).body().getFirst());
        return new LoopEntry(graph, loop).atStart(poll.state().orElseThrow());
    }

    private State atStart(State state) {
        StateData frame = graph.state(state);
        var values = new ArrayList<StateData.Entry>();
        for (StateData.Entry entry : frame.values()) {
            values.add(new StateData.Entry(entry.slot(), atStart(entry.value())));
        }
        Optional<State> caller = frame.caller().map(this::atStart);
        return graph.addState(new StateData(frame.method(), frame.bci(), values, atStart(frame.locks()), caller));
    }

    private List<Value> atStart(List<Value> values) {
        var initialValues = new ArrayList<>(values);
        initialValues.replaceAll(this::atStart);
        return initialValues;
    }

    private Value atStart(Value value) {
        Node node = graph.node(value);
        if (node.op() instanceof Op.Virtual && !initial.containsKey(value.index())) {
            initial.put(value.index(), graph.addNode(node.with(node.op(), atStart(node.arguments()))));
        }
        return initial.getOrDefault(value.index(), value);
    }
}
