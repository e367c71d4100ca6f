import java.util.List;
import java.util.Set;

/// Leads to the probe in Rust, through the native in tests.rs.
public class Detector {
    public Set<String> races() {
        return Set.copyOf(names());
    }

    private static native List<String> names();
}
