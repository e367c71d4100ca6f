import java.util.*;
import siphon.jit.*;

/// Says what to compile when.
public class Thrifty implements Policy {
    /// The index of the tier that should compile the candidate now, if any. The lowest tier is 0.
    @Override
    public OptionalInt choose(Questions vm, Candidate candidate) {
        // To do: compare candidate.count() with candidate.threshold().
        return OptionalInt.empty();
    }
}
