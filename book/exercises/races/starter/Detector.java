import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Eraser's lockset algorithm, for static fields.
public class Detector implements Probe {
    /// The latest to have been made, which is how `Main` finds the VM's.
    static Detector instance;

    public Detector() {
        instance = this;
    }

    /// Each as `Class.field`.
    public Set<String> races() {
        // To do: name the fields that no lock has protected.
        return Set.of();
    }

    @Override
    public boolean watches(Questions vm, MethodId method, int bci) {
        // To do: say yes to GetStatic and PutStatic.
        return false;
    }

    /// It runs on the thread that is about to run the instruction.
    @Override
    public void fire(Questions vm, LiveFrame frame) {}

    private static Instruction instructionAt(Questions vm, MethodId method, int bci) {
        return vm.body(method).orElseThrow().code().instructionAt(bci).instruction();
    }
}
