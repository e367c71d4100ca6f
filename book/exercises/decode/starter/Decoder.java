import java.util.List;
import java.util.OptionalInt;

/// Decodes bytecode. `code` is a whole method's, and an instruction starts at `bci`. Numbers are big-endian.
public class Decoder {
    /// In bytes, with the opcode.
    public static int length(byte[] code, int bci) {
        int opcode = unsigned(code, bci);
        // From nop to dconst_1.
        if (isBetween(opcode, 0x00, 0x0f)) {
            return 1;
        }
        throw new UnsupportedOperationException("To do: the length of the opcode 0x" + Integer.toHexString(opcode));
    }

    /// The local variable that the instruction loads, stores or increments.
    public static OptionalInt local(byte[] code, int bci) {
        throw new UnsupportedOperationException("To do: write local");
    }

    /// Where the instruction can jump, apart from the next one. A switch's default comes first, and then its cases in order.
    public static List<Integer> targets(byte[] code, int bci) {
        throw new UnsupportedOperationException("To do: write targets");
    }

    /// The code with a `nop` before the instruction at `bci`. A jump to that instruction skips the `nop`.
    public static byte[] insertNop(byte[] code, int bci) {
        throw new UnsupportedOperationException("To do: write insertNop");
    }

    /// Java's bytes are signed, so the opcode 0xc4 would otherwise read as -60.
    private static int unsigned(byte[] code, int index) {
        return code[index] & 0xff;
    }

    private static boolean isBetween(int opcode, int first, int last) {
        return first <= opcode && opcode <= last;
    }
}
