import java.util.*;
import siphon.jit.*;

/// The places where the VM looks at the frame. It cannot see Wasm's locals, so the code stores its values in its frame, and
/// a *site* says where they are.
final class Sites {
    /// Writes a block, off the main path, that leaves the current instruction and all after it to the interpreter.
    static Label exit(Translator t, Reason reason) {
        return t.asm.aside(() -> t.frame.leave(save(t, reason)));
    }

    /// Ends the current block by doing that.
    static void leave(Translator t, Reason reason) {
        t.frame.leave(save(t, reason));
        t.isOpen = false;
    }

    static void pollIfLoopHeader(Translator t) {
        if (t.body.types().isLoopHeader(t.bci)) {
            poll(t);
        }
    }

    /// Lets other threads have a turn now and then.
    static void poll(Translator t) {
        Label resume = t.asm.label();
        Label due = t.asm.aside(() -> t.frame.charge(save(t, Reason.YIELD), resume));
        t.frame.countIteration(due);
        t.asm.continueIn(resume);
    }

    /// The local variables that may still be read, and the operands that the current instruction has not popped.
    static List<Frame.Slot> survivors(Translator t) {
        return liveSlots(t, t.body.code().maxLocals() + t.height());
    }

    private static List<Frame.Slot> liveSlots(Translator t, int end) {
        var live = new ArrayList<Frame.Slot>();
        for (Frame.Slot slot : t.body.types().frameAt(t.bci).values()) {
            boolean isVariable = slot.index() < t.body.code().maxLocals();
            if (isVariable ? t.liveness.isLive(t.bci, slot.index()) : slot.index() < end) {
                live.add(slot);
            }
        }
        return live;
    }

    /// A site with the state before the current instruction.
    static int save(Translator t, Reason reason) {
        return save(t, new Resume.Reexecute(reason), liveSlots(t, Integer.MAX_VALUE));
    }

    /// Writes code that stores these slots in the frame, and gives the number of a site that says where they are.
    static int save(Translator t, Resume resume, List<Frame.Slot> slots) {
        var entries = new ArrayList<FrameState.Entry>();
        for (Frame.Slot slot : slots) {
            entries.add(new FrameState.Entry(slot.index(), store(t, slot)));
        }
        var state = new FrameState(t.method, t.bci, entries);
        return t.vm.addSite(new Site(t.frame.size(), resume, List.of(state)));
    }

    private static Location store(Translator t, Frame.Slot slot) {
        Operand value = t.valueBefore(slot.index());
        if (value instanceof Operand.Constant constant) {
            return new Location.Constant(constant.bits(), slot.kind());
        }
        // Any other kind of value has come with the interpreter's frame, and is still in its place.
        if (Limits.fits(slot.kind())) {
            t.frame.store(slot.kind(), offset(slot), value);
        }
        return new Location.Frame(offset(slot), slot.kind());
    }

    /// The collector has updated the frame, and not the Wasm locals.
    static void reloadReferences(Translator t, List<Frame.Slot> saved) {
        for (Frame.Slot slot : saved) {
            if (slot.kind() == Kind.REFERENCE && t.valueBefore(slot.index()) instanceof Local local) {
                t.frame.load(slot.kind(), offset(slot)).set(local);
            }
        }
    }

    static int offset(Frame.Slot slot) {
        return 4 * slot.index();
    }
}
