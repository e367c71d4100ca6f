import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import siphon.jit.ClassId;
import siphon.jit.MethodId;
import siphon.jit.Questions;

/// Leads to the probe in Rust, through the natives in tests.rs.
public class Profiler {
    public Branch branch(MethodId method, int bci) {
        long[] counts = branchCounts(method, bci);
        return new Branch(counts[0], counts[1]);
    }

    public List<Receiver> receivers(MethodId method, int bci) {
        var receivers = new ArrayList<Receiver>();
        Object[] parts = classesAndCalls(method, bci);
        for (int i = 0; i < parts.length; i += 2) {
            receivers.add(new Receiver((ClassId) parts[i], (Long) parts[i + 1]));
        }
        return receivers;
    }

    public native OptionalInt usualArgument(MethodId method);

    public native boolean watches(Questions vm, MethodId method, int bci);

    private static native long[] branchCounts(MethodId method, int bci);

    private static native Object[] classesAndCalls(MethodId method, int bci);
}
