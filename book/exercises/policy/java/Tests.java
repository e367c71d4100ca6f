import java.util.List;
import java.util.OptionalInt;
import siphon.exam.Exam;
import siphon.jit.Candidate;
import siphon.jit.MethodId;
import siphon.jit.Request;

/// The VM asks a policy in Java late, and not every time. So to see just when it says yes, each test makes up the
/// candidates, and asks a new instance. Most then run `Hot` for real, under the VM's own instance.
class Tests {
    private static final List<String> TIERS = List.of("baseline", "optimizing");
    private static final int THRESHOLD = 1000;
    private static final int LOOP_THRESHOLD = 10 * THRESHOLD;
    private static final int SAMPLE_THRESHOLD = 4;
    private static final int MOST_SAMPLES = 10;
    /// The interpreter reports a count when it reaches the threshold, and otherwise once in this many calls or iterations.
    private static final int LAP = 512;
    /// The bci of the header of the loop in `Hot.sum`.
    private static final int HEADER = 4;

    private final Exam exam;
    private final Thrifty policy;

    private Tests(Exam exam) {
        this.exam = exam;
        this.policy = new Thrifty();
    }

    static void threshold(Exam exam) {
        new Tests(exam).expectBaseline("m0", THRESHOLD);

        List<String> tiers = tiersAfterRun(exam, "Hot.fibonacci", 23, "compiled");
        exam.require(tiers.indexOf("baseline") == 0, "the tiers that have compiled Hot::fibonacci are %s", tiers);
    }

    static void promotion(Exam exam) {
        var tests = new Tests(exam);
        tests.expectBaseline("sum", THRESHOLD);
        tests.expectPromotion("sum");

        List<String> tiers = tiersAfterRun(exam, "Hot.fibonacci", 28, "compiled");
        exam.expect(tiers, TIERS, "the tiers that have compiled Hot::fibonacci");
    }

    static void loops(Exam exam) {
        var loop = new Request(exam.method("Hot.sum"), OptionalInt.of(HEADER));
        new Tests(exam).expectMove(loop, "optimizing", LOOP_THRESHOLD / 2 + 1, LOOP_THRESHOLD * 3 / 2);

        List<String> tiers = tiersAfterRun(exam, "Hot.sum", 200_000, "loop compiled");
        exam.expect(tiers, List.of("optimizing"), "the tiers that have compiled the loop of Hot::sum");
    }

    static void choosiness(Exam exam) {
        var tests = new Tests(exam);
        int[] thresholds = {1, 1, 1, 1, 2, 2, 2, 2, 3};
        for (int i = 0; i < thresholds.length; i++) {
            tests.expectBaseline("m" + i, thresholds[i] * THRESHOLD);
        }
    }

    private void expectBaseline(String name, int calls) {
        expectMove(new Request(exam.method("Hot." + name), OptionalInt.empty()), "baseline", calls, calls + LAP);
    }

    /// Reports ever higher counts of an interpreted method or loop, until the policy chooses a tier.
    private void expectMove(Request request, String tier, int least, int most) {
        boolean isLoop = request.osrBci().isPresent();
        int threshold = isLoop ? LOOP_THRESHOLD : THRESHOLD;
        String name = (isLoop ? "the loop of " : "") + request.method();
        OptionalInt none = OptionalInt.empty();
        for (int count = threshold % LAP; count <= most; count += LAP) {
            exam.step("asking about " + name + " at a count of " + count);
            var candidate = new Candidate(request, TIERS.size(), none, none, count, threshold, 0, SAMPLE_THRESHOLD);
            OptionalInt choice = ask(candidate);
            if (choice.isPresent()) {
                exam.expect(TIERS.get(choice.getAsInt()), tier, "where %s goes from the interpreter", name);
                exam.require(count >= least, "%s went to the %s tier too soon, at a count of %s", name, tier, count);
                return;
            }
        }
        exam.fail("%s has not gone to the %s tier by a count of %s. Its threshold is %s.", name, tier, most, threshold);
    }

    /// Reports ever more samples of a method in the lowest tier, until the policy chooses a higher one.
    private void expectPromotion(String name) {
        MethodId method = exam.method("Hot." + name);
        var request = new Request(method, OptionalInt.empty());
        OptionalInt lowest = OptionalInt.of(0);
        int count = Integer.MAX_VALUE;
        for (int samples = 1; samples <= MOST_SAMPLES; samples++) {
            exam.step("asking about " + method + " at sample " + samples);
            var candidate =
                    new Candidate(request, TIERS.size(), lowest, lowest, count, THRESHOLD, samples, SAMPLE_THRESHOLD);
            if (ask(candidate).orElse(0) > 0) {
                String complaint = "%s went to the optimizing tier with %s of the %s samples that it needs";
                exam.require(samples >= SAMPLE_THRESHOLD, complaint, method, samples, SAMPLE_THRESHOLD);
                return;
            }
        }
        exam.fail("%s has not gone to the optimizing tier after %s samples", method, MOST_SAMPLES);
    }

    /// As in the VM, a tier that is too high stands for the highest.
    private OptionalInt ask(Candidate candidate) {
        OptionalInt choice = policy.choose(exam.vm(), candidate);
        exam.require(choice.orElse(0) >= 0, "%s is no tier's index", choice.orElse(0));
        return choice.isPresent() ? OptionalInt.of(Math.min(choice.getAsInt(), TIERS.size() - 1)) : choice;
    }

    /// Runs a method for real, and gives the tiers that have made one kind of code for it, the earliest first.
    private static List<String> tiersAfterRun(Exam exam, String path, int argument, String kind) {
        MethodId method = exam.method(path);
        exam.run(method, argument);
        var events = exam.events(method).stream().filter(event -> event.kind().equals(kind));
        return events.map(Exam.Event::tier).distinct().toList();
    }
}
