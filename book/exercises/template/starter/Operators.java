import siphon.jit.*;

/// The arithmetic of ints.
///
/// Each template pops its operands, pushes them on Wasm's stack with `t.asm.push`, computes there with `t.asm.op`, and ends
/// with `t.pushResult`.
final class Operators {
    /// `iadd` and its kin. The right operand is on top.
    static void binary(Translator t, Operator operator) throws Declined {
        // Part 1, and parts 2 and 4 for DIVIDE and REMAINDER.
        throw new Declined("Operators.binary has no template for " + operator + " yet");
    }

    /// `ineg`.
    static void negate(Translator t) throws Declined {
        // Part 1.
        throw new Declined("Operators.negate has no template yet");
    }

    /// `i2b`, `i2c` and `i2s`. A conversion to any other type must be declined.
    static void convert(Translator t, BasicType to) throws Declined {
        // Part 1.
        throw new Declined("Operators.convert has no template for " + to + " yet");
    }
}
