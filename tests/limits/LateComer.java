import java.lang.reflect.Method;
import siphon.Vm;

/** Fills the code cache with methods that never run again, and then waits for a new one to be compiled. */
public class LateComer {
    static int late(int value) {
        return 3 * value + 1;
    }

    public static void main(String[] args) throws Exception {
        long before = Strain.call(20);
        Method late = LateComer.class.getDeclaredMethod("late", int.class);
        while (Vm.tierOf(late).equals("interpreter")) {
            late(1);
        }
        System.out.println("the same again: " + (Strain.call(20) == before));
    }
}
