import siphon.Vm;

/** Has the plug-ins of tests/plug-ins/mistakes.rs make the mistake that its argument names. */
public class Mistaken {
    static native Object plain(String mistake);

    static native void task(String mistake);

    static native void keep();

    static int forged(String text) {
        Vm.deoptimize();
        return text.length();
    }

    static int calls;

    /** It is compiled before its branch has ever been taken, so its code keeps leaving there. */
    static int late(int round) {
        if (round > 3000) {
            calls++;
        }
        return Integer.signum(round);
    }

    public static void main(String[] args) throws Exception {
        keep();
        plain(args[0]);
        task(args[0]);
        if (args[0].equals("modifies")) {
            Vm.compile(Mistaken.class.getDeclaredMethod("forged", String.class), "baseline");
            forged("text");
        }
        for (int round = 0; args[0].equals("declines") && round < 4000; round++) {
            late(round);
        }
        System.out.println("no mistake");
    }
}
