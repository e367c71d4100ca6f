import java.util.BitSet;
import java.util.List;
import siphon.exam.Exam;
import siphon.jit.Code;
import siphon.jit.MethodId;

class Tests {
    static void straightLines(Exam exam) {
        compareWithVm(exam, "Straight", "Arithmetic");
    }

    static void branches(Exam exam) {
        compareWithVm(exam, "Forks", "Branches");
    }

    static void loops(Exam exam) {
        compareWithVm(exam, "Cycles", "Switches", "java/util/ComparableTimSort");
    }

    static void handlers(Exam exam) {
        compareWithVm(exam, "Handlers", "java/util/concurrent/FutureTask", "java/util/concurrent/ArrayBlockingQueue");
    }

    private static void compareWithVm(Exam exam, String... types) {
        for (String type : types) {
            for (MethodId method : exam.methods(exam.class_(type))) {
                if (!exam.vm().method(method).name().startsWith("<")) {
                    compareWithVm(exam, exam.vm().body(method).orElseThrow().code());
                }
            }
        }
    }

    private static void compareWithVm(Exam exam, Code code) {
        List<Code.At> instructions = code.instructions();
        List<List<Integer>> right = exam.liveLocals(code.method());
        exam.step("asking which locals are live in " + code.method());
        var live = new LiveLocals(code);
        // A mistake spreads backward, so the last wrong answer is likely to be the nearest to its cause.
        for (int index = instructions.size() - 1; index >= 0; index--) {
            int bci = instructions.get(index).bci();
            var expected = new BitSet();
            for (int slot : right.get(index)) {
                expected.set(slot);
            }
            BitSet actual = live.before(bci);
            if (!expected.equals(actual)) {
                exam.expect(actual, expected, "In %s:\n%sthe slots that are live before %s",
                    code.method(), excerpt(code, index), bci);
            }
        }
    }

    /// The instructions around the one with this index.
    private static String excerpt(Code code, int index) {
        final int context = 12;
        List<Code.At> all = code.instructions();
        var text = new StringBuilder();
        for (Code.At at : all.subList(Math.max(0, index - context), Math.min(all.size(), index + context))) {
            String mark = at == all.get(index) ? ">" : " ";
            text.append("%s %3d: %s\n".formatted(mark, at.bci(), code.instructionText(at.bci())));
        }
        return text.toString();
    }
}
