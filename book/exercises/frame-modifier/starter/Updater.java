import java.util.*;
import siphon.jit.*;

/// Moves a deoptimized frame to its method's new version.
public class Updater implements FrameModifier {
    @Override
    public boolean concerns(Questions vm, MethodId method) {
        // Start here: does the method's class have another, with `$new` after the name?
        return false;
    }

    /// The frame is about to run the instruction at `frame.bci()`. Gives the frame with which to go on.
    @Override
    public LiveFrame modify(Questions vm, Reason reason, List<LiveFrame> callers, LiveFrame frame) {
        return frame;
    }
}
