import static siphon.jit.Wasm.*;

import java.util.*;
import siphon.jit.*;

/// Rows for the table of intrinsics.
public class Rows implements Intrinsics {
    @Override
    public List<Intrinsic> rows() {
        return List.of(
            Intrinsic.of("java/lang/Integer", "highestOneBit(I)I", InvokeKind.STATIC).code(Rows::highestOneBit),
            Intrinsic.of("java/lang/Math", "addExact(II)I", InvokeKind.STATIC).throws_().code(Rows::addExact),
            Intrinsic.of("java/lang/Math", "floorMod(II)I", InvokeKind.STATIC).throws_().code(Rows::floorMod),
            Intrinsic.of("Bytes", "count([BB)I", InvokeKind.STATIC)
                .reads(new Access.Elements(BasicType.BYTE))
                .throws_()
                .loops()
                .code(Rows::count));
    }

    /// Zero has 32 leading zeros, which Wasm takes for no shift at all. The `and` mends that.
    private static void highestOneBit(Assembler asm, Intrinsic.Call call) {
        Local number = call.arguments().get(0);
        asm.int_(Integer.MIN_VALUE).push(number).op(I32_CLZ).op(I32_SHR_U);
        asm.push(number).op(I32_AND);
    }

    /// It has overflowed if the sum's sign differs from that of both arguments.
    private static void addExact(Assembler asm, Intrinsic.Call call) {
        Local left = call.arguments().get(0);
        Local right = call.arguments().get(1);
        Local sum = asm.local(ValType.I32);
        asm.push(left).push(right).op(I32_ADD).set(sum);
        asm.push(sum).push(left).op(I32_XOR);
        asm.push(sum).push(right).op(I32_XOR);
        asm.op(I32_AND).int_(0).op(I32_LT_S).escapeIf(call.otherwise());
        asm.push(sum);
    }

    /// A remainder that is not zero and has the wrong sign gets the divisor added.
    private static void floorMod(Assembler asm, Intrinsic.Call call) {
        Local dividend = call.arguments().get(0);
        Local divisor = call.arguments().get(1);
        Local remainder = asm.local(ValType.I32);
        asm.push(divisor).op(I32_EQZ).escapeIf(call.otherwise());
        asm.push(dividend).push(divisor).op(I32_REM_S).set(remainder);
        asm.push(remainder).push(divisor).op(I32_ADD);
        asm.push(remainder);
        asm.push(remainder).push(divisor).op(I32_XOR).int_(0).op(I32_LT_S);
        asm.push(remainder).int_(0).op(I32_NE);
        asm.op(I32_AND).op(SELECT);
    }

    private static void count(Assembler asm, Intrinsic.Call call) {
        Local bytes = call.arguments().get(0);
        Local wanted = call.arguments().get(1);
        Local index = asm.local(ValType.I32);
        Local count = asm.local(ValType.I32);
        Label header = asm.label();
        Label done = asm.label();
        asm.push(bytes).op(I32_EQZ).escapeIf(call.otherwise());
        asm.arrayLength(bytes).set(index);
        asm.chargeForBytes(index);
        asm.int_(0).set(count);

        asm.continueIn(header);
        asm.push(index).op(I32_EQZ).branch(done, Likelihood.UNKNOWN);
        asm.push(index).int_(1).op(I32_SUB).set(index);
        asm.loadElement(BasicType.BYTE, bytes, index).push(wanted).op(I32_EQ);
        asm.push(count).op(I32_ADD).set(count);
        asm.jump(header);

        asm.switchTo(done).push(count);
    }
}
