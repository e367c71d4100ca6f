import siphon.exam.Exam;

class Tests {
    static void polynomials(Exam exam) {
        exam.compareWithInterpreter("Polynomials", "first");
    }

    static void shifts(Exam exam) {
        exam.compareWithInterpreter("Shifts", "first");
    }

    static void negation(Exam exam) {
        exam.compareWithInterpreter("Negations", "first");
    }
}
