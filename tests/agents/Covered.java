import java.util.PriorityQueue;
import java.util.stream.IntStream;

/// A program for `Coverage`, hot enough for every tier.
public class Covered {
    record Step(int number, int length) {}

    static int collatz(long number) {
        int length = 0;
        while (number != 1) {
            if (number % 2 == 0) {
                number /= 2;
            } else {
                number = Math.multiplyExact(3, (int) number) + 1;
            }
            length++;
        }
        return length;
    }

    public static void main(String[] arguments) {
        var longest = new PriorityQueue<Step>((one, other) -> one.length() - other.length());
        IntStream.range(100_000, 120_000).forEach(number -> {
            try {
                longest.add(new Step(number, collatz(number)));
            } catch (ArithmeticException overflow) {
                System.out.println(number + " overflows");
            }
            if (longest.size() > 5) longest.poll();
        });
        System.out.println(longest);
    }
}
