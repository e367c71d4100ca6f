import java.util.*;
import siphon.jit.*;

/// The ways out to the interpreter. The VM cannot see Wasm's locals, so the code stores its values in its frame, and a
/// *site* says where they are.
final class Sites {
    /// Writes a block, off the main path, that leaves the current instruction and all after it to the interpreter.
    static Label exit(Translator t, Reason reason) {
        return t.asm.aside(() -> t.frame.leave(save(t, new Resume.Reexecute(reason))));
    }

    /// Writes code that stores every value in the frame, and gives the number of a site that says where they are.
    static int save(Translator t, Resume resume) {
        var entries = new ArrayList<FrameState.Entry>();
        for (Frame.Slot slot : t.body.types().frameAt(t.bci).values()) {
            int offset = 4 * slot.index();
            t.frame.store(slot.kind(), offset, t.valueBefore(slot.index()));
            entries.add(new FrameState.Entry(slot.index(), new Location.Frame(offset, slot.kind())));
        }
        var state = new FrameState(t.method, t.bci, entries);
        return t.vm.addSite(new Site(t.frame.size(), resume, List.of(state)));
    }
}
