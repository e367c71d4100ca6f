// Misused reflection, arrays and Unsafe fail as they do on HotSpot.
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class ReflectionFaults {
    interface Action { void run() throws Throwable; }
    record Point(int x) {}
    enum Colour { RED }
    abstract static class Abstract { public Abstract() {} }
    static class Broken { static int value = 1 / Integer.parseInt("0"); static void run() {} }

    static final Object CONSTANT = new Object();

    static long widen(long value) { return value; }
    boolean yes() { return true; }
    static void fail() { throw new IllegalStateException("inside"); }

    static void show(Callable<Object> query) {
        try {
            System.out.println(query.call());
        } catch (Throwable e) {
            System.out.println(e + (e.getCause() == null ? "" : " <- " + e.getCause().getClass()));
        }
    }

    static void attempt(Runnable action) { show(() -> { action.run(); return "done"; }); }

    static void arrays() {
        for (Object array : new Object[] {null, "text", new int[] {7}, new char[] {'a'}, new boolean[1], new float[] {2}, new String[] {"s"}}) {
            show(() -> Array.getLength(array));
            show(() -> Array.get(array, 0) + " " + Array.getDouble(array, 0) + " " + Array.getLong(array, 0) + " " + Array.getChar(array, 0));
            show(() -> Array.get(array, 1));
            show(() -> Array.getInt(array, -1));
            for (Object value : new Object[] {null, "t", (byte) 3, 'c', 4L, true}) {
                show(() -> { Array.set(array, 0, value); return Array.get(array, 0); });
            }
            attempt(() -> Array.set(array, 5, null));
            attempt(() -> Array.setShort(array, 0, (short) 1));
            attempt(() -> Array.setDouble(array, 2, 1));
        }
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(void.class, -1));
        show(() -> Array.newInstance(null, 1));
        show(() -> Array.newInstance(int.class, -2));
        show(() -> Array.newInstance(int.class, 0, -3));
        show(() -> Array.newInstance(int.class, new int[0]));
        show(() -> Array.newInstance(int.class, new int[256]));
        show(() -> Array.newInstance(int[].class, new int[255]));
        show(() -> Array.newInstance(Array.newInstance(int.class, new int[255]).getClass(), 0));
        show(() -> Arrays.deepToString((Object[]) Array.newInstance(int[].class, 2, 1)));
    }

    static void copies() {
        Object[] mixed = {"a", 1, "c"};
        String[] strings = new String[3];
        Object[] ends = {null, "text", new int[3], new long[3], new byte[3], new boolean[3], mixed, strings, new Integer[] {1, 2, 3}, new int[3][1]};
        for (Object from : ends) for (Object to : ends) attempt(() -> System.arraycopy(from, 0, to, 0, 2));
        for (int[] at : new int[][] {{-1, -1, -1}, {0, -1, 1}, {0, 0, -1}, {3, 3, 0}, {4, 0, 0}, {0, 2, 2}, {2, 0, Integer.MAX_VALUE}}) {
            attempt(() -> System.arraycopy(new char[3], at[0], new char[3], at[1], at[2]));
            attempt(() -> System.arraycopy(strings, at[0], mixed, at[1], at[2]));
        }
    }

    static void names() {
        for (String name : new String[] {"", "int", "[", "[V", "[I", "[[Ljava.lang.String;", "[Lp.Absent;", "[L;", "[Ljava.lang.String",
                "java/lang/String", "p.Absent", "java.lang.Absent", "a;b", "Ljava.lang.String;", "a..b", ".a", "[".repeat(256) + "I"}) {
            show(() -> Class.forName(name));
            show(() -> Class.forName(name, false, null));
            show(() -> ClassLoader.getSystemClassLoader().loadClass(name));
        }
        show(() -> Class.forName(null));
    }

    static void calls() throws Exception {
        Class<?> self = ReflectionFaults.class;
        Method widen = self.getDeclaredMethod("widen", long.class), yes = self.getDeclaredMethod("yes");
        for (Object argument : new Object[] {1, 'a', 1.5f, "s", null}) show(() -> widen.invoke(null, argument));
        show(() -> widen.invoke(null));
        show(() -> yes.invoke(null));
        show(() -> yes.invoke("other"));
        show(() -> yes.invoke(new ReflectionFaults()) == Boolean.TRUE);
        show(() -> self.getDeclaredMethod("fail").invoke(null));
        show(() -> Broken.class.getDeclaredMethod("run").invoke(null));
        show(() -> Broken.class.getDeclaredField("value").get(null));
        show(() -> Abstract.class.getConstructor().newInstance());
        show(() -> Point.class.getDeclaredConstructor(int.class).newInstance("s"));
        show(() -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(MethodHandles.zero(int.class), (Object) null));
        show(() -> VarHandle.class.getMethod("get", Object[].class).invoke(MethodHandles.arrayElementVarHandle(int[].class), (Object) null));
        show(() -> Object.class.getDeclaredMethod("clone").invoke(new int[0]));
        show(() -> Class.class.getMethod("forName", String.class).invoke(null, "ReflectionFaults"));
        show(() -> MethodHandles.class.getMethod("lookup").invoke(null));
        for (Field field : List.of(Point.class.getDeclaredField("x"), self.getDeclaredField("CONSTANT"))) {
            field.setAccessible(true);
            show(() -> { field.set(new Point(1), 2); return "set"; });
        }
        show(() -> new ReflectionFaults().clone());
    }

    public static void main(String[] args) throws Exception {
        arrays();
        copies();
        names();
        calls();
    }
}
