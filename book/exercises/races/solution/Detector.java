import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Eraser's lockset algorithm, for static fields.
public class Detector implements Probe {
    /// The latest to have been made, which is how `Main` finds the VM's.
    static Detector instance;

    private sealed interface Use {}

    private record Exclusive(Thread owner) implements Use {}

    /// Since a second thread came.
    private record Shared(List<Object> locks, boolean isWritten) implements Use {}

    private final Map<String, Use> uses = new HashMap<>();

    public Detector() {
        instance = this;
    }

    /// Each as `Class.field`.
    public synchronized Set<String> races() {
        var races = new TreeSet<String>();
        for (Map.Entry<String, Use> entry : uses.entrySet()) {
            if (entry.getValue() instanceof Shared shared && shared.isWritten && shared.locks.isEmpty()) {
                races.add(entry.getKey());
            }
        }
        return races;
    }

    @Override
    public boolean watches(Questions vm, MethodId method, int bci) {
        Instruction instruction = instructionAt(vm, method, bci);
        return instruction instanceof GetStatic || instruction instanceof PutStatic;
    }

    /// It runs on the thread that is about to run the instruction.
    @Override
    public void fire(Questions vm, LiveFrame frame) {
        // There is none if the instruction will throw, or must first load the field's class.
        FieldSite site = vm.fieldAt(frame.method(), frame.bci()).orElse(null);
        if (site == null || vm.fieldAccessFlags(site.field()).isVolatile()) {
            return;
        }
        boolean writes = instructionAt(vm, frame.method(), frame.bci()) instanceof PutStatic;
        note(site.holder() + "." + site.field(), writes, vm.lockedObjects());
    }

    /// Its own lock is taken after the thread's have been listed, or it would seem to protect every field.
    private synchronized void note(String field, boolean writes, List<Object> held) {
        Thread thread = Thread.currentThread();
        Use use = switch (uses.get(field)) {
            case null -> new Exclusive(thread);
            case Exclusive exclusive -> exclusive.owner == thread ? exclusive : new Shared(held, writes);
            case Shared shared -> new Shared(inBoth(shared.locks, held), shared.isWritten || writes);
        };
        uses.put(field, use);
    }

    /// Two objects that are equal are still two locks.
    private static List<Object> inBoth(List<Object> locks, List<Object> others) {
        var common = new ArrayList<Object>();
        for (Object lock : locks) {
            for (Object other : others) {
                if (lock == other) {
                    common.add(lock);
                }
            }
        }
        return common;
    }

    private static Instruction instructionAt(Questions vm, MethodId method, int bci) {
        return vm.body(method).orElseThrow().code().instructionAt(bci).instruction();
    }
}
