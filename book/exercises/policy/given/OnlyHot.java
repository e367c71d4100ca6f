import java.util.OptionalInt;
import siphon.jit.Candidate;
import siphon.jit.Policy;
import siphon.jit.Questions;

/// The policy of the tests' VM. It shows yours the methods of the class `Hot` and no others, so that it counts only those.
public class OnlyHot implements Policy {
    private final Thrifty thrifty = new Thrifty();

    @Override
    public String name() {
        return "thrifty";
    }

    @Override
    public OptionalInt choose(Questions vm, Candidate candidate) {
        boolean isShown = vm.methodName(candidate.request().method()).startsWith("Hot::");
        return isShown ? thrifty.choose(vm, candidate) : OptionalInt.empty();
    }
}
