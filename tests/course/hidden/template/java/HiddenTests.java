import siphon.exam.Exam;

class HiddenTests {
    static void thirds(Exam exam) {
        exam.compareWithInterpreter("Thirds", "template");
    }
}

class Thirds {
    static int third(int a) { return a / 3; }
}
