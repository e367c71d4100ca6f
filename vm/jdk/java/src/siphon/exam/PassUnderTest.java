package siphon.exam;

import java.util.List;
import siphon.jit.Pass;
import siphon.jit.Questions;
import siphon.jit.ir.Graph;

/// Runs the pass that an exercise's key `pass` names. It gets a graph whose stores have been forwarded to its loads, and
/// only dead code is removed after it.
final class PassUnderTest implements Pass {
    private final Pass pass = (Pass) Exam.instantiate(System.getProperty("siphon.pass"));

    /// Notes what is left.
    static final class After implements Pass {
        @Override
        public void run(Graph graph, Questions vm) {
            noteNodes(1);
        }
    }

    @Override
    public String name() {
        return "my-pass";
    }

    @Override
    public List<String> pipeline(List<String> passes) {
        return List.of("blocks", "loads", name(), "dead-code");
    }

    @Override
    public void run(Graph graph, Questions vm) {
        noteNodes(0);
        pass.run(graph, vm);
    }

    private static native void noteNodes(int side);
}
