import java.util.*;

/// Puts a routine into static single assignment form, in steps.
public class Ssa {
    private final Routine routine;
    private final Dominance dominance;

    public Ssa(Routine routine) {
        this.routine = routine;
        dominance = new Dominance(routine);
    }

    /// All the steps.
    public void convert() {
        placePhis();
        rename();
        removeCopies();
        removeDeadPhis();
    }

    /// Adds a `Statement.phi` wherever two assignments to a variable meet, and changes nothing else.
    public void placePhis() {
        // Start here: find the blocks that assign each variable.
    }

    /// Gives each assignment a variable of its own, and has each use name the one that reaches it.
    private void rename() {
    }

    /// Removes each copy, and each phi that merges only one value. Their users get that value itself.
    private void removeCopies() {
    }

    /// Removes the phis on which no other statement and no exit depends.
    private void removeDeadPhis() {
    }
}
