import java.util.List;
import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    private static final String MULTIPLY = "Binary(Multiply)";

    static void arithmetic(Exam exam) {
        exam.compareWithInterpreter("Sums", "optimizing");
        expectDepths(exam, "Sums.product", MULTIPLY, 0);
        expectDepths(exam, "Sums.chain", MULTIPLY, 0, 0);
        expectDepths(exam, "Sums.inBranch", MULTIPLY, 0);
        expectDepths(exam, "Sums.half", MULTIPLY, 0, 1);
        expectDepths(exam, "Sums.merged", MULTIPLY, 1);
        exam.compareWithInterpreter("Staying", "optimizing");
    }

    static void nestedLoops(Exam exam) {
        exam.compareWithInterpreter("Nests", "optimizing");
        expectDepths(exam, "Nests.neither", MULTIPLY, 0);
        expectDepths(exam, "Nests.each", MULTIPLY, 0, 1, 2, 3);
        expectDepths(exam, "Nests.inTurn", MULTIPLY, 0);
        exam.compareWithInterpreter("Loops", "optimizing");
    }

    static void loads(Exam exam) {
        exam.compareWithInterpreter("Fields", "optimizing");
        expectDepths(exam, "Fields.read", "Load", 0);
        expectDepths(exam, "Fields.read", MULTIPLY, 0);
        expectDepths(exam, "Fields.otherWritten", "Load", 0);
        expectDepths(exam, "Fields.written", "Load", 1);
        exam.compareWithInterpreter("Staying", "optimizing");
    }

    static void guards(Exam exam) {
        exam.compareWithInterpreter("Checked", "optimizing");
        expectDepths(exam, "Checked.quotient", "Guard", 0);
        expectDepths(exam, "Checked.quotient", "Binary(Divide)", 0);
        expectDepths(exam, "Checked.field", "Load", 0, 0);
        expectDepths(exam, "Checked.element", "Load", 0, 0);
        exam.compareWithInterpreter("Bets", "optimizing");
        exam.compareWithInterpreter("Staying", "optimizing");
    }

    private static void expectDepths(Exam exam, String path, String sort, Integer... depths) {
        MethodId method = exam.method(path);
        // This is the step at which a debugger is to stop.
        exam.requireCompiled(method, "optimizing");
        exam.expect(exam.loopDepths(method, sort), List.of(depths),
            "how many loops lie around each %s in %s, after your pass", sort, method);
    }
}
