import java.util.List;
import siphon.jit.*;

/// An expression that has no effect and cannot fail. None of its inner values passes through a local.
sealed interface Tree {
    /// Leaves its value on Wasm's stack.
    void write(Assembler asm);

    record Leaf(Operand operand) implements Tree {
        @Override
        public void write(Assembler asm) {
            asm.push(operand);
        }
    }

    record Operation(Wasm operator, Tree left, Tree right) implements Tree {
        @Override
        public void write(Assembler asm) {
            left.write(asm);
            right.write(asm);
            asm.op(operator);
        }
    }

    record Read(BasicType type, Tree address, int offset) implements Tree {
        @Override
        public void write(Assembler asm) {
            address.write(asm);
            asm.load(type, offset);
        }
    }

    /// An inlined call, with those of its arguments that have to be computed first.
    record Inlined(List<Argument> arguments, Tree result) implements Tree {
        record Argument(Local local, Tree value) {}

        @Override
        public void write(Assembler asm) {
            for (Argument argument : arguments) {
                argument.value().write(asm);
                asm.set(argument.local());
            }
            result.write(asm);
        }
    }
}
