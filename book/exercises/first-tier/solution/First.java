import siphon.jit.*;
import siphon.jit.Instruction.*;

/// A compiler from bytecode to WebAssembly.
/// The VM calls `compile` for each method that has become hot.
public class First implements Tier {
    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        requireFunctionOfInts(vm.method(request.method()));
        Code code = vm.body(request.method()).orElseThrow().code();
        FrameProtocol frame = FrameProtocol.begin(vm, request, 0);
        Assembler asm = frame.assembler();
        for (Code.At at : code.instructions()) {
            frame.mark(request.method(), at.bci());
            switch (at.instruction()) {
                case Int(int value) -> asm.int_(value);
                case Load(_, int slot) -> asm.push(asm.arguments().get(slot));
                case Binary(_, var operator) when operator == Operator.ADD ->
                    asm.op(Wasm.I32_ADD);
                case Binary(_, var operator) when operator == Operator.SUBTRACT ->
                    asm.op(Wasm.I32_SUB);
                case Binary(_, var operator) when operator == Operator.MULTIPLY ->
                    asm.op(Wasm.I32_MUL);
                case Binary(_, var operator) when operator == Operator.SHIFT_RIGHT ->
                    asm.op(Wasm.I32_SHR_S);
                case Binary(_, var operator) when operator == Operator.SHIFT_RIGHT_UNSIGNED ->
                    asm.op(Wasm.I32_SHR_U);
                case Negate _ -> asm.int_(-1).op(Wasm.I32_MUL);
                case Return _ -> asm.return_();
                default -> throw new Declined("First.java has no case for " + code.instructionText(at.bci()));
            }
        }
        return frame.finish();
    }

    private static void requireFunctionOfInts(MethodInfo method) throws Declined {
        AccessFlags flags = method.accessFlags();
        if (!flags.isStatic() || flags.isSynchronized() || !method.descriptor().matches("\\(I*\\)I")) {
            throw new Declined("it is no plain function of ints");
        }
    }
}
