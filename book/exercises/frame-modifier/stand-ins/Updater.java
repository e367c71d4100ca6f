import siphon.jit.MethodId;
import siphon.jit.Questions;

/// Leads to the frame modifier in Rust.
public class Updater {
    public native boolean concerns(Questions vm, MethodId method);
}
