import java.util.*;
import siphon.jit.*;

/// The ways out to the interpreter. The VM cannot see Wasm's locals, so the code stores its values in its frame, and a
/// *site* says where they are.
final class Sites {
    /// Writes a block, off the main path, that leaves the current instruction and all after it to the interpreter.
    /// `t.asm.escapeIf(label)` takes a condition from Wasm's stack, and goes to the block unless that is zero.
    static Label exit(Translator t, Reason reason) {
        return t.asm.aside(() -> t.frame.leave(save(t, new Resume.Reexecute(reason))));
    }

    /// Writes code that stores every value in the frame, and gives the number of a site that says where they are.
    static int save(Translator t, Resume resume) {
        // Part 2.
        // - `t.body.types().frameAt(t.bci).values()` lists the slots in use, each with an `index()` and a `kind()`.
        // - `t.frame.store(kind, offset, value)` stores one. The frame has four bytes for each slot, and
        //   `t.valueBefore(index)` gives its value.
        // - `new FrameState.Entry(index, new Location.Frame(offset, kind))` says where one is.
        // - `new FrameState(t.method, t.bci, entries)` describes one method's frame.
        // - `t.vm.addSite(new Site(t.frame.size(), resume, states))` records a list of those, and gives the number.
        throw new UnsupportedOperationException("Sites.save is not written yet");
    }
}
