import java.util.*;
import siphon.jit.*;

/// Moves a deoptimized frame to its method's new version.
public class Updater implements FrameModifier {
    @Override
    public boolean concerns(Questions vm, MethodId method) {
        return newVersion(vm, method).isPresent();
    }

    /// The frame is about to run the instruction at `frame.bci()`. Gives the frame with which to go on.
    @Override
    public LiveFrame modify(Questions vm, Reason reason, List<LiveFrame> callers, LiveFrame frame) {
        Body before = vm.body(frame.method()).orElseThrow();
        Body after = vm.body(newVersion(vm, frame.method()).orElseThrow()).orElseThrow();
        int stage = stages(before).indexOf(frame.bci());
        List<Integer> newStages = stages(after);
        if (stage < 0 || stage >= newStages.size()) {
            return frame;
        }
        return move(frame, before.code(), after.code(), newStages.get(stage));
    }

    private static Optional<MethodId> newVersion(Questions vm, MethodId method) {
        MethodInfo old = vm.method(method);
        return vm.methodNamed(old.holder(), old.name() + "$new", old.descriptor());
    }

    /// The bci of each call of `Vm.deoptimize`.
    private static List<Integer> stages(Body body) {
        var stages = new ArrayList<Integer>();
        for (Code.At at : body.code().instructions()) {
            if (at.instruction() instanceof Instruction.Invoke(InvokeKind kind, int index) && kind == InvokeKind.STATIC) {
                ConstantPool.Member target = body.constantPool().member(index);
                if (target.className().equals("siphon/Vm") && target.name().equals("deoptimize")) {
                    stages.add(at.bci());
                }
            }
        }
        return stages;
    }

    /// Gives the old frame if one of its locals does not fit the new code.
    private static LiveFrame move(LiveFrame frame, Code before, Code after, int bci) {
        Map<String, Code.LocalVariable> oldVariables = inScope(before, frame.bci());
        var locals = new Object[after.maxLocals()];
        for (Code.LocalVariable to : inScope(after, bci).values()) {
            Code.LocalVariable from = oldVariables.get(to.name());
            Object value = from == null ? null : frame.locals().get(from.slot());
            if (value == null) {
                continue;
            }
            if (from.descriptor().equals(to.descriptor())) {
                locals[to.slot()] = value;
            } else if (from.descriptor().equals("I") && to.descriptor().equals("J")) {
                locals[to.slot()] = ((Integer) value).longValue();
            } else if (from.descriptor().equals("I") && to.descriptor().equals("D")) {
                locals[to.slot()] = ((Integer) value).doubleValue();
            } else {
                return frame;
            }
        }
        return new LiveFrame(after.method(), bci, Arrays.asList(locals), List.of());
    }

    /// By name.
    private static Map<String, Code.LocalVariable> inScope(Code code, int bci) {
        var variables = new HashMap<String, Code.LocalVariable>();
        for (Code.LocalVariable variable : code.localVariables()) {
            if (variable.covers(bci)) {
                variables.put(variable.name(), variable);
            }
        }
        return variables;
    }
}
