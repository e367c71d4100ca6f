import siphon.Vm;

/// `price` starts in compiled code. Once your modifier works, it ends in `price$new`.
public class Main {
    static String price(int count) {
        int cents = count * 250;
        Vm.deoptimize();
        return "The old version says " + cents + " cents.";
    }

    static String price$new(int count) {
        String currency = "euros";
        long cents = count * 250L;
        Vm.deoptimize();
        return "The new version says " + cents / 100.0 + ", and its new local is " + currency + ".";
    }

    public static void main(String[] args) throws NoSuchMethodException {
        System.out.println("Interpreted: " + price(3));
        Vm.compile(Main.class.getDeclaredMethod("price", int.class), "baseline");
        System.out.println("Compiled: " + price(3));
    }
}
