import siphon.exam.Exam;
import siphon.jit.Layout;
import siphon.jit.MethodId;

class Tests {
    private static final String LOAD = "i32.load offset=";

    static void directCalls(Exam exam) {
        exam.compareWithInterpreter("Shapes", "template");
        MethodId method = exam.method("Shapes.scaled");
        requireNoVtable(exam, method);
        expectInvalidation(exam, method, 6);
    }

    static void brokenInACall(Exam exam) {
        MethodId method = exam.method("Late.during");
        exam.run(method, 0);
        exam.requireCompiled(method, "template");
        requireNoVtable(exam, method);
        exam.expect(exam.run(method, 0), 50_050, "Late::during(0)");
        exam.expect(exam.run(method, 1), 50_006, "Late::during(1), which loads Circle between its calls");
    }

    static void severalTargets(Exam exam) {
        exam.class_("Circle");
        exam.compareWithInterpreter("Shapes", "template");
        exam.compareWithInterpreter("Objects", "template");
    }

    static void inlining(Exam exam) {
        exam.compareWithInterpreter("Shapes", "template");
        MethodId method = exam.method("Shapes.accessors");
        for (String instruction : exam.wasmOf(method)) {
            exam.require(!instruction.startsWith("call_indirect"), "the Wasm for %s still has a call", method);
        }
        expectInvalidation(exam, method, 2);
    }

    static void tailCalls(Exam exam) {
        exam.compareWithInterpreter("Shapes", "template");
        long n = 1_000_000;
        int sum = (int) (n * (n + 1) / 2);
        exam.expect(exam.run(exam.method("Late.countDown"), n), sum, "the result of Late::countDown(%s)", n);
    }

    private static void requireNoVtable(Exam exam, MethodId method) {
        for (String instruction : exam.wasmOf(method)) {
            if (instruction.startsWith(LOAD)) {
                long offset = Long.parseLong(instruction.substring(LOAD.length()).split(" ")[0]);
                // Nothing else is this far into a small record or frame.
                boolean isInVtable = Layout.ClassRecord.VTABLE <= offset && offset < 1024;
                exam.require(!isInVtable, "%s still reads the vtable, with %s", method, instruction);
            }
        }
    }

    /// Loads the class that makes the bets on Square wrong.
    private static void expectInvalidation(Exam exam, MethodId method, int result) {
        exam.class_("Circle");
        boolean isInUse = exam.tierOf(method).equals("template");
        exam.require(!isInUse, "the code of %s is still in use with Circle loaded, so it assumed nothing", method);
        exam.expect(exam.run(method, 2), result, "%s(2) with a Circle", method);
    }
}
