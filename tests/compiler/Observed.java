import siphon.Vm;

/** For the probe and the frame modifier in tests/outside. */
public class Observed {
    static int watched(int x) {
        return x + 1;
    }

    static int modified(int x) {
        Vm.deoptimize();
        return x;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 2000; round++) {
            watched(round);
        }
        Vm.compile(Observed.class.getDeclaredMethod("modified", int.class), "baseline");
        System.out.println("modified gives " + modified(21));
    }
}
