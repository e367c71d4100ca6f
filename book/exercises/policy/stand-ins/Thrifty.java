import java.util.OptionalInt;
import siphon.jit.Candidate;
import siphon.jit.Questions;

/// Leads to a policy in Rust, through the native in tests.rs. It is not the instance that the VM has.
public class Thrifty {
    public native OptionalInt choose(Questions vm, Candidate candidate);
}
