import java.util.List;
import siphon.jit.*;

/// Runs `example` a few times, and lists it with your profile. Change it to try other cases.
public class Main {
    static String example(int width, Object value) {
        String text = value.toString();
        return width > 8 ? text : "";
    }

    public static void main(String[] args) {
        example(10, "text");
        example(10, 42);
        example(4, "more");

        Questions vm = Keeper.vm;
        Profiler profiler = Profiler.instance;
        String descriptor = "(ILjava/lang/Object;)Ljava/lang/String;";
        MethodId example = vm.methodNamed(vm.classId(Main.class), "example", descriptor).orElseThrow();
        Code code = vm.body(example).orElseThrow().code();
        System.out.println("The usual argument is " + profiler.usualArgument(example));
        for (Code.At at : code.instructions()) {
            System.out.println(at.bci() + ": " + code.instructionText(at.bci()));
            switch (at.instruction()) {
                case Instruction.IfZero _, Instruction.IfCompare _ -> show(List.of(profiler.branch(example, at.bci())));
                case Instruction.Invoke _ -> show(profiler.receivers(example, at.bci()));
                default -> {}
            }
        }
    }

    private static void show(List<?> notes) {
        for (Object note : notes) {
            System.out.println("       " + note);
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
