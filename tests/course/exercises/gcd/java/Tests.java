import java.math.BigInteger;
import siphon.exam.Exam;

class Tests {
    static void positiveNumbers(Exam exam) {
        for (int i = 0; i < 100; i++) {
            check(exam, exam.random().nextInt(1, 1000), exam.random().nextInt(1, 1000));
        }
    }

    static void zero(Exam exam) {
        check(exam, 12, 0);
    }

    private static void check(Exam exam, int a, int b) {
        exam.step("asking for gcd(" + a + ", " + b + ")");
        int expected = BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).intValue();
        exam.expect(Divisors.gcd(a, b), expected, "gcd(%s, %s)", a, b);
    }
}
