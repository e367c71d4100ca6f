import java.util.Set;
import java.util.TreeSet;
import siphon.exam.Exam;

/// The classes that these run are in Scenarios.java.
class Tests {
    static void locks(Exam exam) {
        check(exam, "Locks", "Locks.differentLocks", "Locks.unguarded");
    }

    static void oneThread(Exam exam) {
        check(exam, "OneThread", "OneThread.shared");
    }

    static void readOnly(Exam exam) {
        check(exam, "ReadOnly", "ReadOnly.writtenLate");
    }

    static void volatiles(Exam exam) {
        check(exam, "Volatiles", "Volatiles.plain");
    }

    private static void check(Exam exam, String scenario, String... racing) {
        exam.perform(scenario + ".run");
        Set<String> races = exam.work(Detector.class).races();
        exam.expect(new TreeSet<>(races), new TreeSet<>(Set.of(racing)), "the races in %s.run()", scenario);
    }
}
