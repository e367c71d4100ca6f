import java.util.ArrayList;
import java.util.List;

/// The types in a frame, with one entry for each slot.
///
/// @param locals there are always `maxLocals`
/// @param stack the top is last
public record Slots(List<Type> locals, List<Type> stack) {
    /// One whose lists can be changed, without changing these.
    public Slots copy() {
        return new Slots(new ArrayList<>(locals), new ArrayList<>(stack));
    }
}
