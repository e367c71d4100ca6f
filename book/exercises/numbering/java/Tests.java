import siphon.exam.Exam;

class Tests {
    static void withinABlock(Exam exam) {
        expectOneMultiplication(exam, "Repeated");
    }

    static void acrossBlocks(Exam exam) {
        expectOneMultiplication(exam, "Dominated");
        exam.compareWithInterpreter("Objects", "optimizing");
    }

    static void commuting(Exam exam) {
        expectOneMultiplication(exam, "Commuted");
    }

    static void hoisting(Exam exam) {
        expectOneMultiplication(exam, "Siblings");
        exam.compareWithInterpreter("Objects", "optimizing");
    }

    private static void expectOneMultiplication(Exam exam, String type) {
        exam.expectFewerNodes(type, 1, "Binary(Multiply)");
        exam.compareWithInterpreter("Distinct", "optimizing");
    }
}
