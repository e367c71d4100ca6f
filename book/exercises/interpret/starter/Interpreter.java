import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.OptionalInt;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// An interpreter for static methods that compute with ints.
public class Interpreter {
    /// One call that is under way.
    private static class Activation {
        final Code code;
        final int[] locals;
        final Deque<Integer> stack = new ArrayDeque<>();
        /// That of the next instruction.
        int bci;

        Activation(Code code, int[] arguments) {
            this.code = code;
            this.locals = Arrays.copyOf(arguments, code.maxLocals());
        }
    }

    public static Run run(Questions vm, MethodId method, int[] arguments) {
        var frame = new Activation(vm.body(method).orElseThrow().code(), arguments);
        while (true) {
            Code.At at = frame.code.instructionAt(frame.bci);
            frame.bci = at.next();
            switch (at.instruction()) {
                case Int(int value) -> frame.stack.push(value);
                case Return _ -> {
                    return new Run(OptionalInt.of(frame.stack.pop()), 0, 0);
                }
                default -> throw new UnsupportedOperationException("To do: interpret " + at.instruction());
            }
        }
    }
}
