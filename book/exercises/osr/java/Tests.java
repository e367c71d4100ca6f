import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    static void loops(Exam exam) {
        compare(exam, "Running");
    }

    static void references(Exam exam) {
        compare(exam, "Holding");
    }

    static void onlyTheLoop(Exam exam) {
        compare(exam, "Around");
        boolean hasMark = exam.wasmOf(exam.method("Around.marked")).contains("i32.const " + 0x5ca1ab1e);
        exam.require(!hasMark, "the Wasm for the loop of Around::marked has the code after it too");
    }

    static void wideLocals(Exam exam) {
        compare(exam, "Wide");
    }

    /// Runs each method in the interpreter, and again with its hot loops going to the tier.
    private static void compare(Exam exam, String type) {
        for (MethodId method : exam.entries(type)) {
            long[] input = exam.inputs(method).getLast();
            String call = exam.describeCall(method, input);
            Object expected = exam.run(method, input);
            long alone = exam.interpreted(method);

            exam.compileLoopsOf(method);
            Object actual = exam.run(method, input);
            long beside = exam.interpreted(method);
            exam.require(hasEnteredLoop(exam, method), "the loop of %s", exam.whyNotCompiled(method));
            exam.expect(actual, expected, "the result of %s after on-stack replacement", call);
            if (3 * beside > alone) {
                exam.fail("the interpreter still ran %s of the %s instructions of %s", beside, alone, call);
            }
        }
    }

    private static boolean hasEnteredLoop(Exam exam, MethodId method) {
        for (Exam.Event event : exam.events(method)) {
            if (event.kind().equals("loop entered") && event.tier().equals("template")) {
                return true;
            }
        }
        return false;
    }
}
