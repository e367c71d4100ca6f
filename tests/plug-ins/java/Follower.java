import java.util.*;
import siphon.jit.*;

/// A probe of every instruction of `Shuffles`, which says when a frame is not the one that comes next.
public class Follower implements Probe {
    private List<Integer> expected = List.of(0);
    private int count;

    public static void main(String[] args) {
        Shuffles.all(new long[2], new int[2], 3, "text");
    }

    @Override
    public boolean watches(Questions vm, MethodId method, int bci) {
        return vm.methodName(method).equals("Shuffles::all");
    }

    @Override
    public void fire(Questions vm, LiveFrame frame) {
        Body body = vm.body(frame.method()).orElseThrow();
        Code.At at = body.code().instructionAt(frame.bci());
        int operands = body.types().frameAt(at.bci()).stack().size();
        if (!expected.contains(at.bci()) || frame.operands().size() != operands) {
            System.out.println("expected " + expected + ", but saw " + frame);
        }
        expected = new ArrayList<>(at.instruction().branchTargets());
        if (at.instruction().fallsThrough()) {
            expected.add(at.next());
        } else if (expected.isEmpty()) {
            System.out.println("followed " + (count > 100 ? "many" : "few") + " instructions");
        }
        count++;
    }
}

/// It has the instructions that the interpreter merges with others, or does without.
class Shuffles {
    static int shared;
    int small;
    long large;

    static long all(long[] longs, int[] ints, int n, Object text) {
        var own = new Shuffles();
        long sum = longs[0] = longs[1]++ + 5L;
        int i = ints[0] = own.small = ints[1]++;
        sum += own.large = own.large++ + (int) sum;
        Math.abs(sum);
        Math.abs(i);
        for (int copy = i; copy < n && sum > 0L; copy++) {
            shared = i = (byte) copy;
            sum = (long) (sum * 1.5 + 2f);
            switch (copy) {
                case 0 -> i = text == null ? 1 : 1000000;
                case 1 -> text = (String) text + ints.length;
                default -> text = text instanceof String ? null : Shuffles.class;
            }
        }
        return sum + i;
    }
}
