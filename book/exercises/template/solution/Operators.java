import siphon.jit.*;

/// The arithmetic of ints.
final class Operators {
    /// `iadd` and its kin. The right operand is on top.
    static void binary(Translator t, Operator operator) {
        Operand right = t.pop();
        Operand left = t.pop();
        if (canThrow(operator, right)) {
            Label isZero = Sites.exit(t, Reason.EXCEPTION);
            t.asm.push(right).op(Wasm.I32_EQZ).escapeIf(isZero);
        }
        // Wasm's remainder does not trap on MIN_VALUE % -1, so only its division needs more care.
        if (operator == Operator.DIVIDE) {
            divide(t.asm, left, right);
        } else {
            t.asm.push(left).push(right).op(wasmFor(operator));
        }
        t.pushResult();
    }

    private static boolean canThrow(Operator operator, Operand right) {
        boolean divides = operator == Operator.DIVIDE || operator == Operator.REMAINDER;
        return divides && !(right instanceof Operand.Constant divisor && divisor.bits() != 0);
    }

    static Wasm wasmFor(Operator operator) {
        return switch (operator) {
            case ADD -> Wasm.I32_ADD;
            case SUBTRACT -> Wasm.I32_SUB;
            case MULTIPLY -> Wasm.I32_MUL;
            case DIVIDE -> Wasm.I32_DIV_S;
            case REMAINDER -> Wasm.I32_REM_S;
            case SHIFT_LEFT -> Wasm.I32_SHL;
            case SHIFT_RIGHT -> Wasm.I32_SHR_S;
            case SHIFT_RIGHT_UNSIGNED -> Wasm.I32_SHR_U;
            case AND -> Wasm.I32_AND;
            case OR -> Wasm.I32_OR;
            case XOR -> Wasm.I32_XOR;
        };
    }

    private static void divide(Assembler asm, Operand left, Operand right) {
        if (right instanceof Operand.Constant divisor && divisor.bits() > 0 && Long.bitCount(divisor.bits()) == 1) {
            // A shift rounds down, so a negative number first gets the divisor less one.
            asm.push(left).int_(31).op(Wasm.I32_SHR_S).int_((int) divisor.bits() - 1).op(Wasm.I32_AND);
            asm.push(left).op(Wasm.I32_ADD);
            asm.int_(Long.numberOfTrailingZeros(divisor.bits())).op(Wasm.I32_SHR_S);
        } else {
            // Wasm would trap on MIN_VALUE / -1.
            asm.push(right).int_(-1).op(Wasm.I32_EQ);
            asm.op(Wasm.IF_I32).int_(0).push(left).op(Wasm.I32_SUB);
            asm.op(Wasm.ELSE).push(left).push(right).op(Wasm.I32_DIV_S);
            asm.op(Wasm.END);
        }
    }

    /// `ineg`.
    static void negate(Translator t) {
        t.asm.int_(0).push(t.pop()).op(Wasm.I32_SUB);
        t.pushResult();
    }

    /// `i2b`, `i2c` and `i2s`.
    static void convert(Translator t, BasicType to) throws Declined {
        t.asm.push(t.pop());
        switch (to) {
            case BYTE -> t.asm.op(Wasm.I32_EXTEND8_S);
            case SHORT -> t.asm.op(Wasm.I32_EXTEND16_S);
            case CHAR -> t.asm.int_(0xffff).op(Wasm.I32_AND);
            default -> throw t.noTemplate();
        }
        t.pushResult();
    }
}
