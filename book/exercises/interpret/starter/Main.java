import siphon.jit.*;

/// Runs `example` on the VM, and then on your interpreter. Change it to try other instructions.
public class Main {
    static int example(int a, int b) {
        return a * a + b;
    }

    public static void main(String[] args) {
        Questions vm = Keeper.vm;
        MethodId example = vm.methodNamed(vm.classId(Main.class), "example", "(II)I").orElseThrow();
        System.out.println("The VM gives " + example(6, 7));
        System.out.println("Your interpreter gives " + Interpreter.run(vm, example, new int[] {6, 7}));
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
