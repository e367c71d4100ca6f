import java.util.ArrayList;
import java.util.List;
import siphon.jit.*;

/// One compilation: what writes its Wasm, and where each of the method's values is. For `template` it needs no change.
///
/// A Java frame is a row of *slots*: first the local variables, and then the operands. Each slot has a Wasm local. An
/// operand is in that of its own slot, unless it is a constant, which needs no code until it is used.
final class Translator {
    final CompilerInterface vm;
    final MethodId method;
    final Body body;
    final FrameProtocol frame;
    final Assembler asm;
    /// The index of the instruction that is being translated.
    int bci;

    private final List<Local> slots;
    /// Java's operand stack. It does not hold the values, but says where they will be when the code runs.
    private final List<Operand> stack = new ArrayList<>();
    private List<Operand> stackBefore = List.of();

    Translator(CompilerInterface vm, Request request) {
        this.vm = vm;
        method = request.method();
        body = vm.body(method).orElseThrow();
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
        bci = at.bci();
        stackBefore = List.copyOf(stack);
        frame.mark(method, bci);
    }

    /// What to throw if the current instruction has no template.
    Declined noTemplate() {
        return new Declined("there is no template for " + body.code().instructionText(bci));
    }

    /// The Wasm local of a slot.
    Local local(int slot) {
        return slots.get(slot);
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

    /// Puts a constant on Java's stack, or a copy of what a Wasm local holds.
    void push(Operand value) {
        if (value instanceof Operand.Constant) {
            stack.add(value);
        } else {
            asm.push(value);
            pushResult();
        }
    }

    /// Moves the value that is on top of Wasm's stack to the top of Java's.
    void pushResult() {
        Local home = local(body.code().maxLocals() + stack.size());
        asm.set(home);
        stack.add(home);
    }

    /// Moves the value that is on top of Wasm's stack to a local variable.
    void assign(int slot) {
        asm.set(local(slot));
    }
}
