package siphon;

import java.lang.reflect.Method;
import java.util.Arrays;

/** Siphon's compilers, as a running program can see and steer them. It works only on Siphon. */
public final class Vm {
    private Vm() {
    }

    /**
     * Compiles a method, and waits until the code is installed. The tier "interpreter" removes the code instead.
     *
     * @return false if the tier is switched off or declines, or the method has no bytecode or is excluded
     * @throws IllegalArgumentException if there is no such tier
     */
    public static native boolean compile(Method m, String tier);

    /** The tier whose code a call of the method runs: "interpreter", "baseline" or "optimizing". */
    public static native String tierOf(Method m);

    /** The tier of the calling frame. */
    public static native String currentTier();

    /** Deoptimizes the calling frame. It does nothing if that is interpreted. */
    public static void deoptimize() {
        // Compiled code leaves just before this call.
    }

    /**
     * Has a handler run in place of the rest of the method, whenever one of its frames is deoptimized by
     * {@link #deoptimize}, a failed guard or a broken assumption. Null removes the handler.
     */
    public static native void onDeoptimize(Method m, DeoptHandler h);

    /** The bytecode as it is in the class file, or null if the method is native or abstract. */
    public static native byte[] bytecode(Method m);

    /** The one method that calling m on an instance of the type can run, given the classes loaded so far, or null. */
    public static Method uniqueConcreteMethod(Class<?> type, Method m) {
        Class<?> declarer = declarerOfUniqueMethod(type, m);
        for (Method candidate : declarer == null ? new Method[0] : declarer.getDeclaredMethods()) {
            if (candidate.getName().equals(m.getName()) && candidate.getReturnType() == m.getReturnType()
                    && Arrays.equals(candidate.getParameterTypes(), m.getParameterTypes())) {
                return candidate;
            }
        }
        return null;
    }

    private static native Class<?> declarerOfUniqueMethod(Class<?> type, Method m);

    /** The one loaded class that implements the interface, apart from its subclasses, or null. */
    public static native Class<?> implementor(Class<?> anInterface);

    /** The value of a -XX: flag as a Boolean, an Integer or a String, or null if there is no such flag. */
    public static native Object flag(String name);

    /** How many names and descriptors the VM knows from the start. */
    public static native int symbolCount();

    /** One of those, by its fixed index. */
    public static native String symbolAt(int index);
}
