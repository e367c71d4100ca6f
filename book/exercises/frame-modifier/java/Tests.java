import java.util.List;
import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    static void concerns(Exam exam) {
        expectConcern(exam, "Versions.stages", true);
        expectConcern(exam, "Versions.locals", true);
        expectConcern(exam, "Versions.stages$new", false);
        expectConcern(exam, "Versions.unchanged", false);
        compareWithModels(exam, "Versions.unchanged");
    }

    static void stages(Exam exam) {
        compareWithModels(exam, "Versions.stages");
    }

    static void locals(Exam exam) {
        compareWithModels(exam, "Versions.locals");
    }

    static void types(Exam exam) {
        compareWithModels(exam, "Versions.widened", "Versions.retyped", "Versions.reclassed");
    }

    private static void expectConcern(Exam exam, String path, boolean expected) {
        MethodId method = exam.method(path);
        exam.step("asking whether the modifier concerns itself with " + method);
        boolean actual = exam.work(Updater.class).concerns(exam.vm(), method);
        exam.expect(actual, expected, "whether the modifier concerns itself with %s", method);
    }

    private static void compareWithModels(Exam exam, String... paths) {
        // Compiled code can only call it once it is initialized.
        exam.class_("siphon/Vm");
        for (String tier : List.of("baseline", "optimizing")) {
            for (String path : paths) {
                compare(exam, exam.method(path), exam.method(path + "Model"), tier);
            }
        }
    }

    private static void compare(Exam exam, MethodId method, MethodId model, String tier) {
        for (long[] input : exam.inputs(method)) {
            Object expected = exam.run(model, input);
            if (!exam.tierOf(method).equals(tier)) {
                exam.requireCompiled(method, tier);
            }
            Object actual = exam.runUndisturbed(method, input);
            String call = exam.describeCall(method, input);
            exam.expect(actual, expected, "%s from the %s tier, as %s has it", call, tier, model);
        }
    }
}
