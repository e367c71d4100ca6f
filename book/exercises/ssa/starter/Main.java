import siphon.jit.*;

/// Shows `sum` before and after your conversion. Only a plug-in can get at bytecode, so this poses as a tier.
public class Main implements Tier {
    static int sum(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            int square = i * i;
            sum += square;
        }
        return sum;
    }

    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        Routine routine = Translator.translate(vm, request.method());
        System.out.println("Before:\n" + routine);
        new Ssa(routine).convert();
        System.out.println("\nAfter:\n" + routine);
        System.out.println("\n" + routine.run(4) + " should be 14");
        throw new Declined("it only looks");
    }

    public static void main(String[] args) throws NoSuchMethodException {
        siphon.Vm.compile(Main.class.getDeclaredMethod("sum", int.class), "main");
    }
}
