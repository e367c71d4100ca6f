import java.util.*;
import siphon.jit.*;

/// Says what to compile when.
public class Thrifty implements Policy {
    private static final int METHODS_PER_STEP = 4;

    /// A set, since the VM may ask about a method again while it is being compiled.
    private final Set<MethodId> sent = new HashSet<>();

    /// The index of the tier that should compile the candidate now, if any. The lowest tier is 0.
    @Override
    public OptionalInt choose(Questions vm, Candidate candidate) {
        if (candidate.currentTier().isPresent()) {
            boolean hasEnoughSamples = candidate.samples() >= candidate.sampleThreshold();
            return hasEnoughSamples ? OptionalInt.of(candidate.currentTier().getAsInt() + 1) : OptionalInt.empty();
        }
        if (candidate.request().osrBci().isPresent()) {
            boolean isReady = candidate.count() >= candidate.threshold() && candidate.tierCount() > 0;
            return isReady ? OptionalInt.of(candidate.tierCount() - 1) : OptionalInt.empty();
        }
        long needed = (long) candidate.threshold() * (1 + sent.size() / METHODS_PER_STEP);
        if (candidate.count() < needed) {
            return OptionalInt.empty();
        }
        sent.add(candidate.request().method());
        return OptionalInt.of(0);
    }
}
