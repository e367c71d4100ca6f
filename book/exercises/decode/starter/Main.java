import java.util.HexFormat;
import siphon.Vm;

/// Lists the bytes of `example`, one instruction to a line. Change it to see other instructions.
public class Main {
    static int example(int n) {
        int sum = 1000;
        for (int i = 0; i < n; i++) {
            sum += i;
        }
        return sum;
    }

    public static void main(String[] args) throws NoSuchMethodException {
        byte[] code = Vm.bytecode(Main.class.getDeclaredMethod("example", int.class));
        HexFormat hex = HexFormat.ofDelimiter(" ");
        System.out.println("The code is " + hex.formatHex(code));
        int bci = 0;
        while (bci < code.length) {
            int next = bci + Decoder.length(code, bci);
            System.out.println(bci + ": " + hex.formatHex(code, bci, next));
            bci = next;
        }
    }
}
