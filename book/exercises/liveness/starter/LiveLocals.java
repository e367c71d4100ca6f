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
        // Start here: go through the instructions from the last to the first, and fill in each one's set.
    }

    /// The slots that are live just before the instruction at `bci`.
    public BitSet before(int bci) {
        return live[bci];
    }
}
