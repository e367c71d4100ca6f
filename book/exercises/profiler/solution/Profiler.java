import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// A probe that gathers a profile.
public class Profiler implements Probe {
    /// The latest to have been made, which is how `Main` finds the VM's.
    static Profiler instance;

    /// How often each value has been seen at each place.
    private static class Counts<T> {
        private final Map<Position, Map<T, Long>> places = new HashMap<>();

        void add(LiveFrame frame, T value) {
            var place = new Position(frame.method(), frame.bci());
            places.computeIfAbsent(place, _ -> new HashMap<>()).merge(value, 1L, Long::sum);
        }

        Map<T, Long> at(MethodId method, int bci) {
            return places.getOrDefault(new Position(method, bci), Map.of());
        }
    }

    private final Counts<Boolean> branches = new Counts<>();
    private final Counts<ClassId> receivers = new Counts<>();
    private final Counts<Integer> arguments = new Counts<>();
    /// Whether the instruction that has just been seen jumps to index 0.
    private boolean isLooping;

    public Profiler() {
        instance = this;
    }

    /// Zeros, if it has never run.
    public Branch branch(MethodId method, int bci) {
        Map<Boolean, Long> counts = branches.at(method, bci);
        return new Branch(counts.getOrDefault(true, 0L), counts.getOrDefault(false, 0L));
    }

    /// The most frequent first.
    public List<Receiver> receivers(MethodId method, int bci) {
        var all = new ArrayList<Receiver>();
        receivers.at(method, bci).forEach((type, calls) -> all.add(new Receiver(type, calls)));
        all.sort(Comparator.comparingLong(Receiver::calls).reversed());
        return all;
    }

    public OptionalInt usualArgument(MethodId method) {
        Map<Integer, Long> counts = arguments.at(method, 0);
        long calls = 0;
        for (long count : counts.values()) {
            calls += count;
        }
        for (Map.Entry<Integer, Long> entry : counts.entrySet()) {
            if (2 * entry.getValue() > calls) {
                return OptionalInt.of(entry.getKey());
            }
        }
        return OptionalInt.empty();
    }

    @Override
    public boolean watches(Questions vm, MethodId method, int bci) {
        if (vm.isLibraryMethod(method)) {
            return false;
        }
        if (bci == 0 && argumentSlot(vm.method(method)).isPresent()) {
            return true;
        }
        return switch (instructionAt(vm, method, bci)) {
            case IfZero _, IfCompare _ -> true;
            case Goto(int target) -> target == 0;
            case Invoke(InvokeKind kind, _) -> isVirtual(kind);
            default -> false;
        };
    }

    /// `frame.operands()` has one entry for each value, for a long too. `frame.locals()` goes by slot.
    @Override
    public void fire(Questions vm, LiveFrame frame) {
        if (frame.bci() == 0 && !isLooping) {
            OptionalInt argumentSlot = argumentSlot(vm.method(frame.method()));
            argumentSlot.ifPresent(slot -> arguments.add(frame, (Integer) frame.locals().get(slot)));
        }
        isLooping = false;
        switch (instructionAt(vm, frame.method(), frame.bci())) {
            case IfZero(Kind kind, Condition condition, int target) -> {
                Object zero = kind == Kind.INT ? (Object) 0 : null;
                noteBranch(frame, holds(condition, kind, operand(frame, 0), zero), target);
            }
            case IfCompare(Kind kind, Condition condition, int target) ->
                    noteBranch(frame, holds(condition, kind, operand(frame, 1), operand(frame, 0)), target);
            case Goto(int target) -> isLooping = target == 0;
            case Invoke(InvokeKind kind, int index) when isVirtual(kind) -> noteReceiver(vm, frame, index);
            default -> {}
        }
    }

    private void noteBranch(LiveFrame frame, boolean isTaken, int target) {
        branches.add(frame, isTaken);
        isLooping = isTaken && target == 0;
    }

    private void noteReceiver(Questions vm, LiveFrame frame, int index) {
        String descriptor = vm.body(frame.method()).orElseThrow().constantPool().descriptorOf(index);
        Object receiver = operand(frame, Descriptor.parameters(descriptor).size());
        if (receiver != null) {
            receivers.add(frame, vm.classId(receiver.getClass()));
        }
    }

    /// The top one has the depth 0.
    private static Object operand(LiveFrame frame, int depth) {
        List<Object> operands = frame.operands();
        return operands.get(operands.size() - 1 - depth);
    }

    private static boolean holds(Condition condition, Kind kind, Object left, Object right) {
        int order = kind == Kind.INT ? Integer.compare((Integer) left, (Integer) right) : left == right ? 0 : 1;
        return switch (condition) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case GREATER_OR_EQUAL -> order >= 0;
            case GREATER -> order > 0;
            case LESS_OR_EQUAL -> order <= 0;
        };
    }

    private static boolean isVirtual(InvokeKind kind) {
        return kind == InvokeKind.VIRTUAL || kind == InvokeKind.INTERFACE;
    }

    /// That of a static method's first `int` parameter.
    private static OptionalInt argumentSlot(MethodInfo method) {
        int slot = 0;
        for (BasicType parameter : Descriptor.parameters(method.descriptor())) {
            if (parameter == BasicType.INT && method.accessFlags().isStatic()) {
                return OptionalInt.of(slot);
            }
            slot += parameter.kind().slots();
        }
        return OptionalInt.empty();
    }

    private static Instruction instructionAt(Questions vm, MethodId method, int bci) {
        return vm.body(method).orElseThrow().code().instructionAt(bci).instruction();
    }
}
