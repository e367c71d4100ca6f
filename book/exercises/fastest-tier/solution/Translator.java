import java.util.*;
import siphon.jit.*;

/// One compilation: what writes its Wasm, and where each of the method's values is.
///
/// A Java frame is a row of *slots*: first the local variables, and then the operands. Each slot has a Wasm local. An
/// operand is in that of its own slot, unless it is a constant or a local variable, which need no code until they are
/// used. Where a block starts even those are in their slots, so that all the ways there agree.
final class Translator {
    final CompilerInterface vm;
    final MethodId method;
    final Body body;
    final Liveness liveness;
    final FrameProtocol frame;
    final Assembler asm;
    /// The index of the instruction that is being translated.
    int bci;
    /// That of the one after it.
    int next;
    /// Whether control goes on to that.
    boolean isOpen = true;

    private final List<Local> slots;
    /// Java's operand stack. It does not hold the values, but says where they will be when the code runs.
    private final List<Operand> stack = new ArrayList<>();
    private List<Operand> stackBefore = List.of();
    /// By the bci at which the block starts.
    private final Map<Integer, Label> labels = new HashMap<>();

    Translator(CompilerInterface vm, Request request) {
        this.vm = vm;
        method = request.method();
        body = vm.body(method).orElseThrow();
        liveness = vm.liveness(method);
        int slotCount = body.code().maxLocals() + body.code().maxStack();
        frame = FrameProtocol.begin(vm, request, 4 * slotCount);
        asm = frame.assembler();
        slots = new ArrayList<>(asm.arguments());
        while (slots.size() < slotCount) {
            slots.add(asm.local(ValType.I32));
        }
    }

    /// Goes on to an instruction.
    void begin(Code.At at) {
        if (body.types().isBlockStart(at.bci())) {
            jump(at.bci());
            asm.switchTo(label(at.bci()));
            isOpen = true;
            assumeStateAt(at.bci());
        }
        bci = at.bci();
        next = at.next();
        stackBefore = List.copyOf(stack);
        if (isOpen) {
            frame.mark(method, bci);
        }
    }

    /// From now on the values are where the block that starts there has them.
    void assumeStateAt(int start) {
        bci = start;
        stack.clear();
        int height = body.types().stackHeight(start);
        while (stack.size() < height) {
            stack.add(home(stack.size()));
        }
        stackBefore = List.copyOf(stack);
    }

    Label label(int start) {
        if (!labels.containsKey(start)) {
            labels.put(start, asm.label());
        }
        return labels.get(start);
    }

    /// Ends the current block, unless it has ended.
    void jump(int target) {
        if (isOpen) {
            settle();
            asm.jump(label(target));
            isOpen = false;
        }
    }

    /// Moves each operand into its own slot.
    void settle() {
        for (int index = 0; index < stack.size(); index++) {
            settle(index);
        }
    }

    private void settle(int index) {
        if (stack.get(index) != home(index)) {
            asm.push(stack.get(index)).set(home(index));
            stack.set(index, home(index));
        }
    }

    /// What to throw if the current instruction has no template.
    Declined noTemplate() {
        return new Declined("there is no template for " + body.code().instructionText(bci));
    }

    /// The Wasm local of a slot.
    Local local(int slot) {
        return slots.get(slot);
    }

    /// That of the operand with so many below it.
    Local home(int index) {
        return local(body.code().maxLocals() + index);
    }

    /// How many operands there are.
    int height() {
        return stack.size();
    }

    /// Where the value is that a slot had before the current instruction, even if that has popped it.
    Operand valueBefore(int slot) {
        int maxLocals = body.code().maxLocals();
        return slot < maxLocals ? local(slot) : stackBefore.get(slot - maxLocals);
    }

    /// Takes the top operand off Java's stack, and says where it is. This writes no code.
    Operand pop() {
        return stack.removeLast();
    }

    /// Java's stack, with the top last.
    List<Operand> operands() {
        return List.copyOf(stack);
    }

    /// Puts a value on Java's stack. Only one that is in another operand's slot has to be copied.
    void push(Operand value) {
        if (value == home(stack.size()) || isConstantOrVariable(value)) {
            stack.add(value);
        } else {
            asm.push(value);
            pushResult();
        }
    }

    private boolean isConstantOrVariable(Operand value) {
        for (int slot = 0; slot < body.code().maxLocals(); slot++) {
            if (value == local(slot)) {
                return true;
            }
        }
        return value instanceof Operand.Constant;
    }

    /// Moves the value that is on top of Wasm's stack to the top of Java's.
    void pushResult() {
        Local home = home(stack.size());
        asm.set(home);
        stack.add(home);
    }

    /// Moves the value that is on top of Wasm's stack to a local variable. An operand that was loaded from there must keep
    /// the old value.
    void assign(int slot) {
        for (int index = 0; index < stack.size(); index++) {
            if (stack.get(index) == local(slot)) {
                settle(index);
            }
        }
        asm.set(local(slot));
    }
}
