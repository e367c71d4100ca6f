package siphon.jit;

import java.util.List;
import java.util.OptionalInt;

/// What samples of compiled code have shown of one call, in one place where its method is inlined.
///
/// @param classes those that make up most of its receivers, the most frequent first. There are none if it has too few
///     samples, or if no few classes stand out. Others may come at any time.
/// @param cell an address. Code that stores each receiver's class record there is compiled again if the samples come to
///     say otherwise. It is empty if the VM has stopped looking.
public record ReceiverSamples(List<Share> classes, OptionalInt cell) {
    /// One frequent class.
    ///
    /// @param type the class
    /// @param percent its share of the receivers
    public record Share(ClassId type, int percent) {}
}
