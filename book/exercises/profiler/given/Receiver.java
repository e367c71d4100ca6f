import siphon.jit.ClassId;

/// A class on whose instances a call has been made.
///
/// @param type the exact class
/// @param calls how often
public record Receiver(ClassId type, long calls) {}
