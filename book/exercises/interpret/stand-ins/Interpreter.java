import java.util.OptionalInt;
import siphon.jit.MethodId;
import siphon.jit.Questions;

/// Leads to the work in Rust, through the native in tests.rs.
public class Interpreter {
    public static Run run(Questions vm, MethodId method, int[] arguments) {
        long[] parts = run(method, arguments);
        OptionalInt result = parts.length > 2 ? OptionalInt.of((int) parts[2]) : OptionalInt.empty();
        return new Run(result, parts[0], (int) parts[1]);
    }

    /// The steps, the depth, and any result.
    private static native long[] run(MethodId method, int[] arguments);
}
