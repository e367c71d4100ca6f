import java.util.List;

/// How the objects of one class are laid out. Sizes and offsets are in bytes.
public sealed interface Shape {
    /// @param size with the header
    /// @param references the offsets of the fields that are references
    record Instance(int size, List<Integer> references) implements Shape {}

    /// @param elementSize a reference takes 4
    /// @param hasReferences whether the elements are references
    record Array(int elementSize, boolean hasReferences) implements Shape {}
}
