// Initialization that fails, recurses or is only seemingly asked for.
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.*;

public class InitializerEdges {
    interface Action { Object run() throws Throwable; }

    static int note(String name) { System.out.println("initializing " + name); return 1; }
    static int fail(RuntimeException e) { throw e; }

    static class Parent { static int value = fail(new IllegalStateException("parent")); }
    static class Child extends Parent { static int own = note("Child"); }
    static class Grandchild extends Child { static void run() {} }
    static class Erroneous { static { if (true) throw new AssertionError(); } }
    static class Deep { static int down(int n) { return down(n + 1) + 1; } static int value = down(0); }
    interface Faulty { int VALUE = fail(new ArithmeticException()); default void run() {} }
    static class Implementer implements Faulty {}
    static class Egg { static int size = Hen.size + 1; static final String NAME = "egg"; }
    static class Hen { static int size = Egg.size + 10; static Object early = new Egg(); }
    interface Top { int A = note("Top"); default void top() {} }
    interface Middle extends Top { int B = note("Middle"); }
    interface Bottom extends Middle { int C = note("Bottom"); private void bottom() {} }
    static class Leaf implements Bottom { static int D = note("Leaf"); }
    static class Holder { static int shared = note("Holder"); static int get() { return 2; } }
    static class Heir extends Holder { static { note("Heir"); } }
    static class Idle { static { note("Idle"); } static int field; enum Kind { ONE } }

    static void attempt(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            for (; e != null; e = e.getCause()) {
                System.out.println("  " + e + " at " + Arrays.stream(e.getStackTrace()).limit(2).map(f -> f.getMethodName()).toList());
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2; i++) {
            attempt(() -> { Grandchild.run(); return null; });
            attempt(() -> Child.own);
            attempt(() -> Parent.value);
            attempt(() -> new Erroneous());
            attempt(() -> Deep.value);
            attempt(() -> new Implementer());
            attempt(() -> Faulty.VALUE);
        }
        attempt(() -> Egg.size + " " + Hen.size);
        attempt(() -> Leaf.D);
        attempt(() -> Heir.shared + Heir.get());
        attempt(() -> Heir.class.getMethod("hashCode").getName() + Array.newInstance(Idle.class, 1, 1).getClass() + Idle.Kind.ONE);
        attempt(() -> Class.forName("[LInitializerEdges$Idle;") + " " + Idle.class.getDeclaredField("field") + (args.clone() instanceof Object o && o instanceof Idle));
        attempt(() -> MethodHandles.lookup().findStaticVarHandle(Idle.class, "field", int.class).varType());
        attempt(() -> MethodHandles.lookup().ensureInitialized(Idle.class));
    }
}
