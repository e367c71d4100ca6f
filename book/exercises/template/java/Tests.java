import java.util.ArrayList;
import java.util.List;
import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    static void arithmetic(Exam exam) {
        exam.compareWithInterpreter("Sums", "template");
        exam.compareWithInterpreter("Arithmetic", "template");
    }

    static void division(Exam exam) {
        exam.compareWithInterpreter("Quotients", "template");
        exam.compareWithInterpreter("Division", "template");
    }

    static void declining(Exam exam) {
        exam.compareWithInterpreter("Sums", "template");
        for (MethodId method : exam.entries("Beyond")) {
            List<long[]> inputs = exam.inputs(method);
            var expected = new ArrayList<Object>();
            for (long[] input : inputs) {
                expected.add(exam.run(method, input));
            }
            if (!exam.compile(method, "template")) {
                String reason = exam.whyNotCompiled(method);
                exam.require(!reason.contains("Wasm is invalid") && !reason.contains("the tier has failed"), "%s", reason);
            }
            for (int i = 0; i < inputs.size(); i++) {
                long[] input = inputs.get(i);
                String call = exam.describeCall(method, input);
                String question = "%s is beyond this exercise, so decline it. Your tier has compiled it wrongly.";
                exam.expect(exam.run(method, input), expected.get(i), question, call);
            }
        }
    }

    static void powersOfTwo(Exam exam) {
        exam.compareWithInterpreter("PowersOfTwo", "template");
        for (MethodId method : exam.entries("PowersOfTwo")) {
            for (String instruction : exam.wasmOf(method)) {
                exam.require(!instruction.contains(".div"), "the Wasm for %s has %s", method, instruction);
            }
        }
    }
}
