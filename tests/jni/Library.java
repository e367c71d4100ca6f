import java.util.Arrays;

/** Loads the test library, and prints for it. */
public class Library {
    /** What JNI_OnLoad answers. At zero it throws. */
    static int version = 0x10008;

    static native int registered();

    static void load() {
        System.loadLibrary("probe");
    }

    public static void show(String label, Object value) {
        String text = Arrays.deepToString(new Object[] {value});
        System.out.println(value == null ? label : label + ": " + text.substring(1, text.length() - 1));
    }

    static void attempt(String label, Runnable action) {
        try {
            action.run();
            show(label, "returned");
        } catch (Throwable e) {
            show(label, e);
        }
    }
}
