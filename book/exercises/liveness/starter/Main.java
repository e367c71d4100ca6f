import siphon.jit.*;

/// Shows your answer for `sum`. Only a plug-in can get at bytecode, so this poses as a tier, which always declines.
public class Main implements Tier {
    static int sum(int count, int unused) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += i;
        }
        return sum;
    }

    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        Code code = vm.body(request.method()).orElseThrow().code();
        var live = new LiveLocals(code);
        for (Code.At at : code.instructions()) {
            System.out.printf("%3d: %-16s %s%n", at.bci(), code.instructionText(at.bci()), live.before(at.bci()));
        }
        throw new Declined("it only looks");
    }

    public static void main(String[] args) throws NoSuchMethodException {
        siphon.Vm.compile(Main.class.getDeclaredMethod("sum", int.class, int.class), "main");
    }
}
