import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import siphon.exam.Exam;
import siphon.jit.Code;
import siphon.jit.Instruction;
import siphon.jit.Instruction.*;
import siphon.jit.MethodId;

/// A probe in Java watches this class too, which only makes it slower.
class Tests {
    static void branches(Exam exam) {
        checkBranches(exam, exam.method("Profiled.references"));
        for (MethodId method : exam.entries("Branches")) {
            checkBranches(exam, method);
        }
        Profiler profiler = exam.work(Profiler.class);
        MethodId library = exam.method("java/lang/Math.floorDiv");
        exam.step("asking whether to watch " + library);
        for (Code.At at : codeOf(exam, library).instructions()) {
            exam.require(!profiler.watches(exam.vm(), library, at.bci()), "do not watch the library's %s", library);
        }
    }

    static void receivers(Exam exam) {
        Random random = exam.random();
        var counts = new ArrayList<>(List.of(random.nextInt(1, 30), random.nextInt(30, 60), random.nextInt(60, 90)));
        Collections.shuffle(counts, random);
        exam.run(exam.method("Profiled.shapes"), counts.get(0), counts.get(1), counts.get(2));
        var expected = new ArrayList<Receiver>();
        for (String shape : List.of("Profiled$Triangle", "Profiled$Square", "Profiled$Pentagon")) {
            expected.add(new Receiver(exam.class_(shape), counts.removeFirst()));
        }
        expected.sort(Comparator.comparingLong(Receiver::calls).reversed());

        MethodId scaled = exam.method("Profiled.scaled");
        for (Code.At at : codeOf(exam, scaled).instructions()) {
            if (at.instruction() instanceof Invoke) {
                List<Receiver> actual = List.copyOf(exam.work(Profiler.class).receivers(scaled, at.bci()));
                exam.expect(actual, expected, "the receivers at %s in %s", at.bci(), scaled);
            }
        }
    }

    static void arguments(Exam exam) {
        int usual = exam.random().nextInt(10, 50);
        int[] arguments = {1, usual, usual, 2, usual};
        OptionalInt none = OptionalInt.empty();
        OptionalInt[] expected = {OptionalInt.of(1), none, OptionalInt.of(usual), none, OptionalInt.of(usual)};
        for (String path : List.of("Profiled.second", "Profiled.countDown")) {
            MethodId method = exam.method(path);
            var soFar = new ArrayList<Integer>();
            for (int i = 0; i < arguments.length; i++) {
                exam.run(method, path.equals("Profiled.second") ? new long[] {7, arguments[i]} : new long[] {arguments[i]});
                soFar.add(arguments[i]);
                OptionalInt actual = exam.work(Profiler.class).usualArgument(method);
                exam.expect(actual, expected[i], "the usual argument of %s after %s", method, soFar);
            }
        }
    }

    private static void checkBranches(Exam exam, MethodId method) {
        String path = pathThrough(exam, method);
        Profiler profiler = exam.work(Profiler.class);
        Code code = codeOf(exam, method);
        for (Code.At at : code.instructions()) {
            Instruction instruction = at.instruction();
            int bci = at.bci();
            switch (instruction) {
                case IfZero _, IfCompare _ -> {
                    int target = instruction.branchTargets().getFirst();
                    var expected = new Branch(count(path, bci, target), count(path, bci, at.next()));
                    String question = "the counts of `%s` at %s in %s";
                    exam.expect(profiler.branch(method, bci), expected, question, code.instructionText(bci), bci, method);
                }
                case Binary _ when profiler.watches(exam.vm(), method, bci) ->
                        exam.fail("there is no need to watch `%s` at %s in %s", code.instructionText(bci), bci, method);
                default -> {}
            }
        }
    }

    /// The way that the interpreter really goes for many inputs, with a character for each bci. A loop here over so many
    /// would fire the probe at each turn, and the library's strings fire none.
    private static String pathThrough(Exam exam, MethodId method) {
        var path = new StringBuilder();
        for (long[] input : exam.inputs(method)) {
            int[] bcis = exam.trace(method, input);
            path.append(new String(bcis, 0, bcis.length));
        }
        return path.toString();
    }

    private static int count(String path, int from, int to) {
        String step = new String(new int[] {from, to}, 0, 2);
        return (path.length() - path.replace(step, "").length()) / step.length();
    }

    private static Code codeOf(Exam exam, MethodId method) {
        return exam.vm().body(method).orElseThrow().code();
    }
}
