// Compiled code gives rare cases to the interpreter, which must find every frame and value as it was.
// modes: +eager (a loop header is unlinked only in code that is compiled before it runs)
import java.util.Arrays;

public class LeavingCompiledCode {
    static final int HOT = 2000;

    record Box(int[] values, Object tag) {}

    static int element(Box box, int index) {
        return box.values()[index];
    }

    static int share(Box box, int index) {
        return 1000 / element(box, index) + ((String) box.tag()).length();
    }

    /** The exception starts two inlined calls down, and the handler reads locals that have changed. */
    static String guarded(Box box, int index) {
        long step = 1;
        double half = 0.5;
        try {
            step += share(box, 0);
            half *= step;
            step += share(box, index);
            return "" + step;
        } catch (RuntimeException e) {
            var methods = Arrays.stream(e.getStackTrace()).map(frame -> frame.getMethodName() + frame.getLineNumber());
            return e.getClass().getSimpleName() + " " + step + " " + half + " " + methods.toList();
        }
    }

    static long rarely(long value, boolean isRare) {
        return isRare ? Long.reverse(value) : value + 1;
    }

    /** A path that has never run is inside an inlined call, with operands waiting under it. */
    static double untried(long value, boolean isRare) {
        return 0.25 * value + rarely(value, isRare);
    }

    static class Late {
        static int limit = 1 + HOT / 2;
    }

    /** The second loop starts with an instruction that the first loop's code could not link. */
    static int unlinkedHeader() {
        int sum = 0;
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 10 * HOT; i++) {
                sum += i ^ round;
            }
            int i = 0;
            while (Late.limit > i) {
                sum -= i++;
            }
        }
        return sum;
    }

    /** Entered at its inner loop, the outer one has two entries. */
    static int irreducible(int n) {
        int sum = 0;
        for (int outer = 0; outer < 9; outer++) {
            skip:
            {
                if (outer % 3 == 0) {
                    for (int i = 0; i < n; i++) {
                        sum += i;
                        if (i == n - 2 && outer == 3) {
                            break skip;
                        }
                    }
                }
                sum = sum * 7 + 1;
            }
            sum ^= outer;
        }
        return sum;
    }

    /** Two values change places on the way back to the header. */
    static long swapping(int n) {
        long a = 1, b = 2;
        while (n-- > 0) {
            long old = a;
            a = b;
            b = n % 5 == 0 ? old + n : old;
        }
        return a * 1000003 + b;
    }

    public static void main(String[] args) {
        Box box = new Box(new int[] {4, 5, 0}, "tag");
        for (int i = 0; i < HOT; i++) {
            guarded(box, 1);
            untried(i, false);
        }
        for (int index = 1; index <= 3; index++) {
            System.out.println(guarded(box, index));
        }
        System.out.println(guarded(null, 0));
        System.out.println(guarded(new Box(null, "tag"), 0));
        System.out.println(guarded(new Box(box.values(), 1), 0));
        System.out.println(untried(6, true));
        System.out.println(unlinkedHeader());
        System.out.println(irreducible(10 * HOT));
        System.out.println(swapping(10 * HOT));
    }
}
