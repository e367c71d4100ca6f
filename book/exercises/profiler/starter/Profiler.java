import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// A probe that gathers a profile.
public class Profiler implements Probe {
    /// The latest to have been made, which is how `Main` finds the VM's.
    static Profiler instance;

    public Profiler() {
        instance = this;
    }

    /// Zeros, if it has never run.
    public Branch branch(MethodId method, int bci) {
        // To do: watch IfZero and IfCompare, and count in fire.
        return new Branch(0, 0);
    }

    /// The most frequent first.
    public List<Receiver> receivers(MethodId method, int bci) {
        return List.of();
    }

    public OptionalInt usualArgument(MethodId method) {
        return OptionalInt.empty();
    }

    @Override
    public boolean watches(Questions vm, MethodId method, int bci) {
        if (vm.isLibraryMethod(method)) {
            return false;
        }
        // To do: look at instructionAt(vm, method, bci).
        return false;
    }

    /// `frame.operands()` has one entry for each value, for a long too. `frame.locals()` goes by slot.
    @Override
    public void fire(Questions vm, LiveFrame frame) {}

    private static Instruction instructionAt(Questions vm, MethodId method, int bci) {
        return vm.body(method).orElseThrow().code().instructionAt(bci).instruction();
    }
}
