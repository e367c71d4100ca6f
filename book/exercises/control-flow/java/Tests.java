import java.util.List;
import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    private static final List<String> BRANCHES = List.of("if", "br_if", "br_table");

    static void branches(Exam exam) {
        exam.compareWithInterpreter("Conditions", "template");
        exam.compareWithInterpreter("Branches", "template");
    }

    static void loops(Exam exam) {
        exam.compareWithInterpreter("Repetitions", "template");
        exam.compareWithInterpreter("Loops", "template");
    }

    static void switches(Exam exam) {
        exam.compareWithInterpreter("Switches", "template");
    }

    static void selects(Exam exam) {
        exam.compareWithInterpreter("Conditions", "template");
        exam.compareWithInterpreter("Selects", "template");
        for (MethodId method : exam.entries("Selects")) {
            for (String instruction : exam.wasmOf(method)) {
                exam.require(!BRANCHES.contains(instruction.split(" ")[0]), "the Wasm for %s has %s", method, instruction);
            }
        }
    }
}
