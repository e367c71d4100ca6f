import java.util.List;
import java.util.OptionalInt;

/// Leads to the work in Rust, through the natives in tests.rs.
public class Decoder {
    public static native int length(byte[] code, int bci);

    public static native OptionalInt local(byte[] code, int bci);

    public static native List<Integer> targets(byte[] code, int bci);

    public static native byte[] insertNop(byte[] code, int bci);
}
