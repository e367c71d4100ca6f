import java.util.Map;
import siphon.jit.*;

/// Lists the instructions of `example`, each with the types that you find before it. Change it to try other cases.
public class Main {
    static Object example(boolean isText, long number) {
        Object result = null;
        if (isText) {
            result = "text";
        }
        return number > 0 ? result : "nothing";
    }

    public static void main(String[] args) {
        Questions vm = Keeper.vm;
        MethodId example = vm.methodNamed(vm.classId(Main.class), "example", "(ZJ)Ljava/lang/Object;").orElseThrow();
        Body body = vm.body(example).orElseThrow();
        Map<Integer, Slots> frames = Inference.infer(vm.method(example), body.code(), body.constantPool());
        for (Code.At at : body.code().instructions()) {
            System.out.printf("%3d: %-24s %s%n", at.bci(), body.code().instructionText(at.bci()), frames.get(at.bci()));
        }
    }

    /// Only a plug-in is handed the VM's `Questions`. This one keeps them, and does nothing else.
    static class Keeper implements Probe {
        static Questions vm;

        @Override
        public boolean watches(Questions vm, MethodId method, int bci) {
            Keeper.vm = vm;
            return false;
        }

        @Override
        public void fire(Questions vm, LiveFrame frame) {}
    }
}
