import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    private static final int RANDOM_ROUTINES = 30;

    static void placing(Exam exam) {
        for (Subject subject : subjects(exam)) {
            Routine routine = subject.original().get();
            int statements = countStatements(routine);
            exam.step("placing the phis of " + subject.name());
            new Ssa(routine).placePhis();
            boolean isIntact = countStatements(routine) == statements;
            report(exam, subject, routine, isIntact ? Faults.inPlacing(routine) : "placePhis may only add phis");
        }
    }

    static void renaming(Exam exam) {
        convertAll(exam, _ -> null);
    }

    static void copies(Exam exam) {
        convertAll(exam, Faults::inCopies);
    }

    static void pruning(Exam exam) {
        convertAll(exam, Faults::inPruning);
    }

    /// Each result must be in SSA form, give what the original does, and pass one more check.
    private static void convertAll(Exam exam, Function<Routine, String> check) {
        for (Subject subject : subjects(exam)) {
            Routine routine = subject.original().get();
            List<Object> outcomes = subject.inputs().stream().map(subject.outcome()).toList();
            exam.step("converting " + subject.name());
            new Ssa(routine).convert();
            report(exam, subject, routine, Faults.inForm(routine));
            for (int index = 0; index < outcomes.size(); index++) {
                report(exam, subject, routine, faultInRunning(routine, subject.inputs().get(index), outcomes.get(index)));
            }
            report(exam, subject, routine, check.apply(routine));
        }
    }

    private static String faultInRunning(Routine routine, long[] input, Object expected) {
        Object actual = Subject.run(routine, input);
        if (actual.equals(expected)) {
            return null;
        }
        return "the result for " + Arrays.toString(input) + " is wrong\n  expected: " + expected + "\n    actual: " + actual;
    }

    private static void report(Exam exam, Subject subject, Routine routine, String fault) {
        if (fault != null) {
            // A long report loses its start, so what matters most comes last.
            exam.fail("Before:\n%s\n\nAfter:\n%s\n\nIn %s, %s", subject.original().get(), routine, subject.name(), fault);
        }
    }

    private static int countStatements(Routine routine) {
        int count = 0;
        for (BasicBlock block : routine.blocks) {
            count += block.statements.size();
        }
        return count;
    }

    /// The simplest come first.
    private static List<Subject> subjects(Exam exam) {
        var subjects = new ArrayList<Subject>();
        for (MethodId method : exam.entries("Examples")) {
            subjects.add(Subject.of(exam, method));
        }
        for (int index = 0; index < RANDOM_ROUTINES; index++) {
            subjects.add(Subject.random(exam.random(), 3 + index / 3));
        }
        subjects.add(Subject.of(exam, exam.method("java/lang/Integer.numberOfLeadingZeros")));
        for (MethodId method : exam.entries("Switches")) {
            subjects.add(Subject.of(exam, method));
        }
        return subjects;
    }
}
