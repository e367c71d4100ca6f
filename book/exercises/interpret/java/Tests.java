import siphon.exam.Exam;
import siphon.jit.MethodId;

/// The VM's own interpreter says what each call should give.
class Tests {
    private static final int DEEP = 20_000;

    static void arithmetic(Exam exam) {
        compareResults(exam, "Division");
    }

    static void controlFlow(Exam exam) {
        compareResults(exam, "Switches");
    }

    /// This test's VM has a small stack, in which so many calls do not fit.
    static void calls(Exam exam) {
        compareResults(exam, "Calls");
        interpret(exam, exam.method("Recursion.sum"), new long[] {DEEP}, DEEP * (DEEP + 1) / 2);
    }

    static void counting(Exam exam) {
        for (MethodId method : exam.entries("Calls")) {
            for (long[] input : exam.inputs(method)) {
                Object expected = exam.run(method, input);
                long steps = exam.interpreted();
                Run run = interpret(exam, method, input, expected);
                exam.expect(run.steps(), steps, "the steps of %s", exam.describeCall(method, input));
            }
        }
        MethodId fibonacci = exam.method("Recursion.fibonacci");
        int n = exam.random().nextInt(5, 12);
        Run run = interpret(exam, fibonacci, new long[] {n}, exam.run(fibonacci, n));
        exam.expect(run.depth(), n, "the depth of Recursion::fibonacci(%s)", n);
    }

    private static void compareResults(Exam exam, String type) {
        for (MethodId method : exam.entries(type)) {
            for (long[] input : exam.inputs(method)) {
                interpret(exam, method, input, exam.run(method, input));
            }
        }
    }

    private static Run interpret(Exam exam, MethodId method, long[] input, Object expected) {
        int[] arguments = new int[input.length];
        for (int i = 0; i < input.length; i++) {
            arguments[i] = (int) input[i];
        }
        String call = exam.describeCall(method, input);
        exam.step("interpreting " + call);
        Run run = Interpreter.run(exam.vm(), method, arguments);
        Object actual = run.result().isPresent() ? run.result().getAsInt() : new Exam.Threw("java.lang.ArithmeticException");
        exam.expect(actual, expected, "the result of %s", call);
        return run;
    }
}
