import java.util.*;
import siphon.jit.*;

/// Which of a method's locals may still be read.
public class LiveLocals {
    /// By bci.
    private final BitSet[] live;

    public LiveLocals(Code code) {
        List<Code.At> instructions = code.instructions();
        live = new BitSet[code.end()];
        for (Code.At at : instructions) {
            live[at.bci()] = new BitSet();
        }
        // The sets only grow, so this ends.
        boolean hasChanged = true;
        while (hasChanged) {
            hasChanged = false;
            for (Code.At at : instructions.reversed()) {
                BitSet slots = liveBefore(code, at);
                hasChanged |= !slots.equals(live[at.bci()]);
                live[at.bci()] = slots;
            }
        }
    }

    /// The slots that are live just before the instruction at `bci`.
    public BitSet before(int bci) {
        return live[bci];
    }

    /// As far as the sets of the other instructions show by now.
    private BitSet liveBefore(Code code, Code.At at) {
        BitSet slots = liveAfter(at);
        switch (at.instruction()) {
            case Instruction.Load(Kind kind, int slot) -> slots.set(slot, slot + kind.slots());
            case Instruction.Store(Kind kind, int slot) -> slots.clear(slot, slot + kind.slots());
            case Instruction.Increment(int slot, _) -> slots.set(slot);
            default -> {}
        }
        // These come last, since an instruction that throws has stored nothing.
        for (Code.ExceptionHandler handler : code.exceptionTable()) {
            if (handler.covers(at.bci())) {
                slots.or(live[handler.handler()]);
            }
        }
        return slots;
    }

    private BitSet liveAfter(Code.At at) {
        var slots = new BitSet();
        if (at.instruction().fallsThrough()) {
            slots.or(live[at.next()]);
        }
        for (int target : at.instruction().branchTargets()) {
            slots.or(live[target]);
        }
        return slots;
    }
}
