// Every way of finding a method handle gives the member and the reference kind that HotSpot gives.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Lookups {
    interface Query { Object run() throws Throwable; }
    interface Named { int LIMIT = Integer.parseInt("3"); default String name() { return "default"; } String id();
        private String own() { return "own"; } static String tool() { return "tool"; } }
    abstract static class Base implements Named { protected int count = 4; static long total = 5; final String fixed() { return "fixed"; } }
    static class Leaf extends Base { public String id() { return "leaf"; } public String toString() { return "a leaf"; } }
    static final class Last extends Leaf { public String name() { return "last"; } }
    static class Lazy { static { System.out.println("Lazy starts"); } static int value = 6; static int get() { return value; } }
    static class LazyField { static { System.out.println("LazyField starts"); } static Object value = "v"; }
    static class LazyNew { static { System.out.println("LazyNew starts"); } public String toString() { return "new"; } }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    static void show(Query query) {
        try {
            System.out.println(query.run());
        } catch (Throwable e) {
            System.out.println((e + " <- " + e.getCause()).replaceAll("@(0x)?\\p{XDigit}+", ""));
        }
    }

    static void call(Query find, Object... arguments) {
        show(() -> {
            var handle = (MethodHandle) find.run();
            return handle + " " + LOOKUP.revealDirect(handle) + " " + handle.invokeWithArguments(arguments);
        });
    }

    static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }

    public static void main(String[] args) throws Throwable {
        for (Class<?> type : List.of(Named.class, Base.class, Leaf.class, Last.class)) {
            for (String name : List.of("name", "id", "own", "fixed", "toString", "tool", "absent")) {
                call(() -> LOOKUP.findVirtual(type, name, TEXT), new Last());
                if (!name.equals("id")) call(() -> LOOKUP.findStatic(type, name, TEXT));
                call(() -> LOOKUP.unreflect(type.getDeclaredMethod(name)), new Last());
                show(() -> MethodHandles.privateLookupIn(Last.class, LOOKUP).findSpecial(type, name, TEXT, Last.class).invoke(new Last()));
            }
            call(() -> LOOKUP.findGetter(type, "count", int.class), new Last());
            call(() -> LOOKUP.findStaticGetter(type, "LIMIT", int.class));
            call(() -> LOOKUP.findStaticSetter(type, "LIMIT", int.class), 1);
            call(() -> LOOKUP.findStaticSetter(type, "total", long.class), 1L << 40);
            call(() -> LOOKUP.findGetter(type, "total", long.class), new Last());
            call(() -> LOOKUP.findConstructor(type, methodType(void.class)));
        }
        call(() -> LOOKUP.findVirtual(Named.class, "id", TEXT), (Object) null);
        call(() -> LOOKUP.findVirtual(Base.class, "fixed", TEXT), (Object) null);
        show(() -> ((int[]) LOOKUP.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {8}))[0]);
        show(() -> LOOKUP.findVirtual(int.class, "toString", TEXT));
        show(() -> LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show(() -> LOOKUP.findVirtual(Object.class, "clone", methodType(Object.class)));
        show(() -> LOOKUP.findGetter(String.class, "value", byte[].class));
        show(() -> LOOKUP.findConstructor(Math.class, methodType(void.class)));
        show(() -> MethodHandles.publicLookup().findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show(() -> MethodHandles.publicLookup().findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1)));
        show(() -> LOOKUP.findVirtual(MethodHandle.class, "invokeExact", TEXT).invoke(MethodHandles.constant(String.class, "c")));
        show(() -> LOOKUP.findVirtual(VarHandle.class, "get", methodType(int.class, int[].class, int.class))
                .invoke(MethodHandles.arrayElementVarHandle(int[].class), new int[] {9}, 0));
        show(() -> LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Lookups"));
        show(() -> LOOKUP.findStatic(MethodHandles.class, "lookup", methodType(MethodHandles.Lookup.class)).invoke());
        show(() -> LOOKUP.findStatic(Lookups.class, "caller", methodType(Class.class)).invoke());
        show(() -> ((Supplier<Object>) MethodHandles::lookup).get().toString().replaceAll("0x.*", ""));
        show(() -> MethodHandleProxies.asInterfaceInstance(IntSupplier.class, MethodHandles.constant(int.class, 3)).getAsInt());

        var lazy = List.of(LOOKUP.findStatic(Lazy.class, "get", methodType(int.class)),
                LOOKUP.findStaticGetter(LazyField.class, "value", Object.class),
                LOOKUP.findConstructor(LazyNew.class, methodType(void.class)));
        System.out.println("found");
        for (var handle : lazy) show(() -> handle.invoke());
        var total = LOOKUP.findStaticVarHandle(Base.class, "total", long.class);
        show(() -> total.getAndAdd(2L) + " " + Base.total + " " + total.describeConstable().get());

        var site = new MutableCallSite(TEXT);
        var invoker = site.dynamicInvoker();
        show(() -> (String) invoker.invokeExact());
        site.setTarget(MethodHandles.constant(String.class, "second"));
        show(() -> (String) invoker.invokeExact());
        show(() -> (Object) invoker.invokeExact());
        var point = new SwitchPoint();
        var guarded = point.guardWithTest(invoker, MethodHandles.constant(String.class, "fallback"));
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        show(() -> guarded.invoke());
    }
}
