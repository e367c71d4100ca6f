package siphon.jit;

import java.util.List;

/// What a method's branches and calls have seen in the interpreter.
///
/// @param entries one for each branch and call that it knows, in ascending order
public record Profile(List<Entry> entries) {
    /// What one instruction has seen.
    ///
    /// @param bci the instruction's
    /// @param branch zeros, unless it is a branch
    /// @param receivers none, unless it is a virtual or interface call
    public record Entry(int bci, Branch branch, Receivers receivers) {}

    /// The counts of a branch. They stop at 65,535.
    ///
    /// @param taken how often it has jumped
    /// @param notTaken how often it has gone on with the next instruction
    public record Branch(int taken, int notTaken) {}

    /// The counts of the branch at `bci`.
    public Branch branch(int bci) {
        return at(bci).branch;
    }

    /// The classes that the call at `bci` has had.
    public Receivers receivers(int bci) {
        return at(bci).receivers;
    }

    private Entry at(int bci) {
        for (Entry entry : entries) {
            if (entry.bci == bci) {
                return entry;
            }
        }
        return new Entry(bci, new Branch(0, 0), new Receivers.None());
    }
}
