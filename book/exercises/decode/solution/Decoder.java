import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/// Decodes bytecode. `code` is a whole method's, and an instruction starts at `bci`. Numbers are big-endian.
public class Decoder {
    private static final int NOP = 0x00;
    private static final int IINC = 0x84;
    private static final int TABLESWITCH = 0xaa;
    private static final int LOOKUPSWITCH = 0xab;
    private static final int WIDE = 0xc4;

    /// The bytes that say how far a jump goes.
    private record Distance(int index, int size) {}

    /// In bytes, with the opcode.
    public static int length(byte[] code, int bci) {
        int opcode = unsigned(code, bci);
        return switch (opcode) {
            // bipush, ldc, ret and newarray.
            case 0x10, 0x12, 0xa9, 0xbc -> 2;
            // sipush, ldc_w, ldc2_w, iinc, new, anewarray, checkcast and instanceof.
            case 0x11, 0x13, 0x14, IINC, 0xbb, 0xbd, 0xc0, 0xc1 -> 3;
            // From getstatic to invokestatic.
            case 0xb2, 0xb3, 0xb4, 0xb5, 0xb6, 0xb7, 0xb8 -> 3;
            // multianewarray.
            case 0xc5 -> 4;
            // invokeinterface, invokedynamic, goto_w and jsr_w.
            case 0xb9, 0xba, 0xc8, 0xc9 -> 5;
            case WIDE -> unsigned(code, bci + 1) == IINC ? 6 : 4;
            case TABLESWITCH -> afterPadding(bci) + 8 + 4 * distances(code, bci).size() - bci;
            case LOOKUPSWITCH -> afterPadding(bci) + 8 * distances(code, bci).size() - bci;
            default -> isShortJump(opcode) ? 3 : isLoadOrStore(opcode) ? 2 : 1;
        };
    }

    /// The local variable that the instruction loads, stores or increments.
    public static OptionalInt local(byte[] code, int bci) {
        int opcode = unsigned(code, bci);
        if (isLoadOrStore(opcode) || opcode == IINC) {
            return OptionalInt.of(unsigned(code, bci + 1));
        } else if (isBetween(opcode, 0x1a, 0x2d)) {
            return OptionalInt.of((opcode - 0x1a) % 4);
        } else if (isBetween(opcode, 0x3b, 0x4e)) {
            return OptionalInt.of((opcode - 0x3b) % 4);
        } else if (opcode == WIDE) {
            return OptionalInt.of(signed(code, bci + 2, 2) & 0xffff);
        }
        return OptionalInt.empty();
    }

    /// Where the instruction can jump, apart from the next one. A switch's default comes first, and then its cases in order.
    public static List<Integer> targets(byte[] code, int bci) {
        var targets = new ArrayList<Integer>();
        for (Distance distance : distances(code, bci)) {
            targets.add(bci + signed(code, distance.index, distance.size));
        }
        return targets;
    }

    /// The code with a `nop` before the instruction at `bci`. A jump to that instruction skips the `nop`.
    public static byte[] insertNop(byte[] code, int bci) {
        var output = new ByteArrayOutputStream();
        int[] moved = new int[code.length];
        for (int old = 0; old < code.length; old += length(code, old)) {
            if (old == bci) {
                output.write(NOP);
            }
            moved[old] = output.size();
            copyInstruction(code, old, output);
        }
        byte[] changed = output.toByteArray();
        for (int old = 0; old < code.length; old += length(code, old)) {
            for (Distance distance : distances(changed, moved[old])) {
                int oldTarget = old + signed(changed, distance.index, distance.size);
                overwrite(changed, distance, moved[oldTarget] - moved[old]);
            }
        }
        return changed;
    }

    /// A switch is padded anew.
    private static void copyInstruction(byte[] code, int bci, ByteArrayOutputStream output) {
        int opcode = unsigned(code, bci);
        output.write(opcode);
        int operands = bci + 1;
        if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
            while (output.size() % 4 != 0) {
                output.write(0);
            }
            operands = afterPadding(bci);
        }
        output.write(code, operands, bci + length(code, bci) - operands);
    }

    private static List<Distance> distances(byte[] code, int bci) {
        int opcode = unsigned(code, bci);
        int start = afterPadding(bci);
        return switch (opcode) {
            case 0xc8, 0xc9 -> List.of(new Distance(bci + 1, 4));
            case TABLESWITCH -> switchDistances(start, signed(code, start + 8, 4) - signed(code, start + 4, 4) + 1, 4);
            case LOOKUPSWITCH -> switchDistances(start, signed(code, start + 4, 4), 8);
            default -> isShortJump(opcode) ? List.of(new Distance(bci + 1, 2)) : List.of();
        };
    }

    /// In both kinds of switch, the first case's distance comes 12 bytes after the default's.
    private static List<Distance> switchDistances(int start, int cases, int bytesPerCase) {
        var distances = new ArrayList<Distance>();
        distances.add(new Distance(start, 4));
        for (int i = 0; i < cases; i++) {
            distances.add(new Distance(start + 12 + i * bytesPerCase, 4));
        }
        return distances;
    }

    /// Where a switch's operands start.
    private static int afterPadding(int bci) {
        return (bci + 4) / 4 * 4;
    }

    /// From ifeq to jsr, ifnull and ifnonnull.
    private static boolean isShortJump(int opcode) {
        return isBetween(opcode, 0x99, 0xa8) || isBetween(opcode, 0xc6, 0xc7);
    }

    /// The forms that have their local in the next byte.
    private static boolean isLoadOrStore(int opcode) {
        return isBetween(opcode, 0x15, 0x19) || isBetween(opcode, 0x36, 0x3a);
    }

    private static int signed(byte[] code, int index, int size) {
        int number = code[index];
        for (int i = 1; i < size; i++) {
            number = number << 8 | unsigned(code, index + i);
        }
        return number;
    }

    private static void overwrite(byte[] code, Distance distance, int number) {
        for (int i = distance.size - 1; i >= 0; i--) {
            code[distance.index + i] = (byte) number;
            number >>= 8;
        }
    }

    /// Java's bytes are signed, so the opcode 0xc4 would otherwise read as -60.
    private static int unsigned(byte[] code, int index) {
        return code[index] & 0xff;
    }

    private static boolean isBetween(int opcode, int first, int last) {
        return first <= opcode && opcode <= last;
    }
}
