import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Finds the type of each slot before each instruction, by visiting an instruction again whenever its slots change.
public class Inference {
    private final Map<Integer, Slots> frames = new HashMap<>();
    private final BitSet pending = new BitSet();

    /// The slots before each reachable instruction, by bci.
    public static Map<Integer, Slots> infer(MethodInfo method, Code code, ConstantPool pool) {
        var inference = new Inference();
        inference.flowInto(0, atEntry(method, code));
        while (!inference.pending.isEmpty()) {
            int bci = inference.pending.nextSetBit(0);
            inference.pending.clear(bci);
            inference.visit(code.instructionAt(bci), code, pool);
        }
        return inference.frames;
    }

    private static Slots atEntry(MethodInfo method, Code code) {
        var locals = new ArrayList<Type>();
        if (!method.accessFlags().isStatic()) {
            locals.add(Type.OBJECT);
        }
        for (BasicType parameter : Descriptor.parameters(method.descriptor())) {
            push(locals, Type.of(parameter.kind()));
        }
        while (locals.size() < code.maxLocals()) {
            locals.add(Type.UNUSABLE);
        }
        return new Slots(locals, new ArrayList<>());
    }

    private void visit(Code.At at, Code code, ConstantPool pool) {
        Slots slots = frames.get(at.bci()).copy();
        for (Code.ExceptionHandler handler : code.exceptionTable()) {
            if (handler.covers(at.bci())) {
                flowInto(handler.handler(), new Slots(slots.locals(), List.of(Type.OBJECT)));
            }
        }
        apply(at.instruction(), slots, pool);
        for (int target : at.instruction().branchTargets()) {
            flowInto(target, slots);
        }
        if (at.instruction().fallsThrough()) {
            flowInto(at.next(), slots);
        }
    }

    private void flowInto(int bci, Slots slots) {
        Slots known = frames.get(bci);
        if (known == null) {
            frames.put(bci, slots.copy());
            pending.set(bci);
            return;
        }
        boolean haveLocalsChanged = merge(known.locals(), slots.locals());
        boolean hasStackChanged = merge(known.stack(), slots.stack());
        if (haveLocalsChanged || hasStackChanged) {
            pending.set(bci);
        }
    }

    /// Gives whether `known` has changed.
    private static boolean merge(List<Type> known, List<Type> others) {
        boolean hasChanged = false;
        for (int i = 0; i < known.size(); i++) {
            Type one = known.get(i);
            Type other = others.get(i);
            if (one != other) {
                Type joined = one.isReference() && other.isReference() ? Type.REFERENCE : Type.UNUSABLE;
                known.set(i, joined);
                hasChanged |= joined != one;
            }
        }
        return hasChanged;
    }

    private static void apply(Instruction instruction, Slots slots, ConstantPool pool) {
        List<Type> stack = slots.stack();
        switch (instruction) {
            case Load(_, int slot) -> push(stack, slots.locals().get(slot));
            case Store(Kind kind, int slot) -> store(slots, slot, kind.slots());
            case Dup _ -> duplicate(stack, 1, 0);
            case DupX1 _ -> duplicate(stack, 1, 1);
            case DupX2 _ -> duplicate(stack, 1, 2);
            case Dup2 _ -> duplicate(stack, 2, 0);
            case Dup2X1 _ -> duplicate(stack, 2, 1);
            case Dup2X2 _ -> duplicate(stack, 2, 2);
            case Swap _ -> Collections.swap(stack, stack.size() - 1, stack.size() - 2);
            case CheckCast _ -> {}
            case Null _ -> stack.add(Type.NULL);
            default -> {
                Effect effect = Effect.of(instruction, pool);
                for (int i = 0; i < effect.popped(); i++) {
                    stack.removeLast();
                }
                if (effect.pushed().isPresent()) {
                    Kind kind = effect.pushed().get();
                    push(stack, kind == Kind.REFERENCE && isNeverNull(instruction) ? Type.OBJECT : Type.of(kind));
                }
            }
        }
    }

    private static boolean isNeverNull(Instruction instruction) {
        return switch (instruction) {
            case New _, NewArray _, NewReferenceArray _, NewMultiArray _, Ldc _ -> true;
            default -> false;
        };
    }

    private static void store(Slots slots, int slot, int size) {
        if (slot > 0 && slots.locals().get(slot - 1).isWide()) {
            slots.locals().set(slot - 1, Type.UNUSABLE);
        }
        for (int i = size - 1; i >= 0; i--) {
            slots.locals().set(slot + i, slots.stack().removeLast());
        }
    }

    /// Copies the top `count` slots, and puts the copies under the `past` slots that lie below those.
    private static void duplicate(List<Type> stack, int count, int past) {
        int height = stack.size();
        stack.addAll(height - count - past, List.copyOf(stack.subList(height - count, height)));
    }

    private static void push(List<Type> slots, Type type) {
        slots.add(type);
        if (type.isWide()) {
            slots.add(Type.UNUSABLE);
        }
    }
}
