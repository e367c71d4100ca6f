import java.util.*;
import siphon.jit.*;

/// The forms of `dup`.
final class Shuffles {
    /// Copies the top `count` operands.
    static void duplicate(Translator t, int count) {
        List<Operand> operands = pop(t, count);
        for (int index = 0; index < 2 * count; index++) {
            t.push(operands.get(index % count));
        }
    }

    /// Copies the top operand to below the top `count`. They all change slots, so Wasm's stack holds them meanwhile.
    static void tuck(Translator t, int count) {
        List<Operand> operands = pop(t, count);
        t.asm.push(operands.getLast()).pushAll(operands);
        int base = t.height();
        for (int index = base + count; index >= base; index--) {
            t.asm.set(t.home(index));
        }
        for (int index = base; index <= base + count; index++) {
            t.push(t.home(index));
        }
    }

    /// The top is last.
    static List<Operand> pop(Translator t, int count) {
        var operands = new ArrayList<Operand>();
        while (operands.size() < count) {
            operands.addFirst(t.pop());
        }
        return operands;
    }
}
