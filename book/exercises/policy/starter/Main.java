import java.lang.reflect.Method;
import siphon.Vm;

/// Makes ever more calls of one method under your policy, and says which tier has it.
public class Main {
    static int calls;

    static int fibonacci(int n) {
        calls++;
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    public static void main(String[] args) throws NoSuchMethodException {
        Method method = Main.class.getDeclaredMethod("fibonacci", int.class);
        for (int n = 12; n <= 28; n += 2) {
            fibonacci(n);
            System.out.println(calls + " calls: " + Vm.tierOf(method));
        }
    }
}
