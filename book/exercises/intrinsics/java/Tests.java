import java.util.List;
import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    static void highestOneBit(Exam exam) {
        check(exam, "Bits", "java/lang/Integer", "highestOneBit", "(I)I");
    }

    static void addExact(Exam exam) {
        check(exam, "Adding", "java/lang/Math", "addExact", "(II)I");
    }

    static void floorMod(Exam exam) {
        check(exam, "Wrapping", "java/lang/Math", "floorMod", "(II)I");
    }

    static void count(Exam exam) {
        check(exam, "Counting", "Bytes", "count", "([BB)I");
    }

    private static void check(Exam exam, String callers, String holder, String name, String descriptor) {
        MethodId target = exam.vm().methodNamed(exam.class_(holder), name, descriptor).orElseThrow();
        for (String tier : List.of("baseline", "optimizing")) {
            exam.compareWithInterpreter(callers, tier);
            boolean isUsed = false;
            for (Exam.Event event : exam.events(target)) {
                isUsed |= event.kind().equals("replaced") && event.tier().equals(tier);
            }
            exam.require(isUsed, "the %s tier has used no row for %s. Is there one, with the right class and descriptor?",
                tier, target);
        }
    }
}
