import java.util.ArrayList;
import java.util.List;
import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    private static final List<String> PROGRAMS = List.of("Sieve", "Hashing", "Euclid", "Particles", "Sorting", "Trees");
    private static final int BYTECODE_COST = 25;

    private record Measurement(Object outcome, long cost) {}

    private record Row(String program, long own, long rival) {}

    static void correct(Exam exam) {
        exam.compareWithInterpreter("Switches", "template");
        exam.compareWithInterpreter("Objects", "template");
        for (String program : PROGRAMS) {
            MethodId run = exam.method(program.concat(".run"));
            int size = exam.random().nextInt(20, 40);
            Object expected = exam.run(run, size);
            install(exam, program, "template");
            exam.expect(exam.run(run, size), expected, "the result of %s(%s)", run, size);
        }
        exam.requireCompiled(exam.method("Spinner.spin"), "template");
        exam.perform("Spinner.race");
    }

    static void beatsInterpreter(Exam exam) {
        exam.score(race(exam, "interpreter", 25));
    }

    static void beatsBaseline(Exam exam) {
        race(exam, "baseline", 100);
    }

    static void beatsBaselineClearly(Exam exam) {
        race(exam, "baseline", 75);
    }

    /// Requires the same results as the rival's, and a total cost below a share of the rival's. It gives that total.
    private static long race(Exam exam, String rival, int percent) {
        var rows = new ArrayList<Row>();
        long own = 0;
        long other = 0;
        for (String program : PROGRAMS) {
            MethodId run = exam.method(program.concat(".run"));
            int size = exam.random().nextInt(96, 104);
            exam.run(run, 30);
            install(exam, program, "template");
            Measurement actual = measure(exam, run, size);
            install(exam, program, rival);
            Measurement expected = measure(exam, run, size);
            exam.expect(actual.outcome(), expected.outcome(), "the result of %s(%s)", run, size);
            rows.add(new Row(program, actual.cost(), expected.cost()));
            own += actual.cost();
            other += expected.cost();
        }
        if (100 * own >= percent * other) {
            String table = table(rows, rival);
            exam.fail("the cost is %s%% of the %s's, and should be below %s%%%s", 100 * own / other, rival, percent, table);
        }
        return own;
    }

    /// Has a tier compile all of a program.
    private static void install(Exam exam, String program, String tier) {
        for (MethodId method : exam.family(program)) {
            // Code of a higher tier would stay.
            exam.requireCompiled(method, "interpreter");
            exam.requireCompiled(method, tier);
        }
    }

    private static Measurement measure(Exam exam, MethodId run, int size) {
        // How full the nursery is must not depend on what came before.
        exam.collectGarbage();
        exam.interpreted();
        long fuel = exam.fuelUsed();
        Object outcome = exam.runUndisturbed(run, size);
        return new Measurement(outcome, exam.fuelUsed() - fuel + BYTECODE_COST * exam.interpreted());
    }

    private static String table(List<Row> rows, String rival) {
        String line = "\n  %-10s %10s %12s";
        var table = new StringBuilder(line.formatted("", "template", rival));
        for (Row row : rows) {
            table.append(line.formatted(row.program(), row.own(), row.rival()));
        }
        return table.toString();
    }
}
