import java.util.OptionalInt;

/// What running a method came to.
///
/// @param result it is empty if the method has divided by zero
/// @param steps the instructions that were begun, in all frames
/// @param depth the most frames that existed at once. A method that calls nothing has one.
public record Run(OptionalInt result, long steps, int depth) {}
