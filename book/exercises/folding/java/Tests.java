import siphon.exam.Exam;

class Tests {
    static void constants(Exam exam) {
        expectNoArithmetic(exam, "Known");
        expectNoArithmetic(exam, "Constants");
        exam.compareWithInterpreter("Throwing", "optimizing");
    }

    static void identities(Exam exam) {
        expectNoArithmetic(exam, "Identities");
        exam.compareWithInterpreter("NoIdentities", "optimizing");
        exam.compareWithInterpreter("Switches", "optimizing");
    }

    static void reals(Exam exam) {
        expectNoArithmetic(exam, "Reals");
        exam.compareWithInterpreter("NoIdentities", "optimizing");
    }

    static void multiplications(Exam exam) {
        exam.expectFewerNodes("Chains", 1, "Binary(Multiply)");
        exam.expectFewerNodes("Shifts", 0, "Binary(Multiply)");
    }

    private static void expectNoArithmetic(Exam exam, String type) {
        exam.expectFewerNodes(type, 0, "Binary", "Negate", "Convert");
    }
}
