import siphon.jit.*;

/// The instructions that one function has: a whole method, or one loop. Every way out of them leads to the interpreter.
record Region(int start, int end) {
    boolean contains(int bci) {
        return start <= bci && bci < end;
    }

    /// Writes the way in at a loop's header, and gives the loop.
    static Region enterLoop(Translator t, int header) {
        // The interpreter's frame has each slot where this tier keeps it.
        t.assumeStateAt(header);
        for (Frame.Slot slot : Sites.survivors(t)) {
            if (Limits.fits(slot.kind())) {
                t.frame.load(slot.kind(), Sites.offset(slot)).set(t.local(slot.index()));
            }
        }
        t.jump(header);
        return outermostLoop(t.body.code(), header);
    }

    /// With an inner loop alone, the code would leave in each lap of the outer one.
    private static Region outermostLoop(Code code, int header) {
        int start = header;
        int end = header;
        for (Code.At at : code.instructions()) {
            for (int target : at.instruction().branchTargets()) {
                if (target <= header && header <= at.bci()) {
                    start = Math.min(start, target);
                    end = Math.max(end, at.next());
                }
            }
        }
        return new Region(start, end);
    }
}
