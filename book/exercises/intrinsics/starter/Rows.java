import static siphon.jit.Wasm.*;

import java.util.*;
import siphon.jit.*;

/// Rows for the table of intrinsics.
public class Rows implements Intrinsics {
    @Override
    public List<Intrinsic> rows() {
        return List.of(
            // An example. Start by adding a row for highestOneBit.
            Intrinsic.of("java/lang/Integer", "sum(II)I", InvokeKind.STATIC).code(Rows::sum));
    }

    /// A row's code leaves the result on Wasm's stack.
    private static void sum(Assembler asm, Intrinsic.Call call) {
        Local left = call.arguments().get(0);
        Local right = call.arguments().get(1);
        asm.push(left).push(right).op(I32_ADD);
    }
}
