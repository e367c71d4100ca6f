// modes: -interpreter -stress -optimizing-hot +optimizing-stress (compiled code must let go too)
import java.io.IOException;
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** What keeps a class loaded and what does not, and that all is well in the memory that it leaves. */
public class Unloading {
    /** The classes whose names start with this are defined anew by each loader. */
    static final String PLUG = "Unloading$Plug";

    public interface Operator {
        int apply(int value);
    }

    public static class Plug implements Operator, Runnable, Supplier<Object> {
        static final List<Object> SELF = new ArrayList<>(List.of(new Plug()));
        static int calls;

        public int apply(int value) {
            return value + SELF.size() + "a literal of its own".length() + calls++ % 2;
        }

        public static int twice(Plug plug, int value) {
            return 2 * value;
        }

        /** Leaves all that linking can leave: a lambda, a call site, a handle's invoker, and lasting errors. */
        public void run() {
            SELF.add((Supplier<String>) () -> "" + this + calls);
            for (int i = 0; i < 2; i++) {
                for (Callable<?> failing : List.<Callable<?>>of(() -> new PlugAbsent(), () -> PlugFailing.VALUE)) {
                    try {
                        failing.call();
                    } catch (Exception | LinkageError e) {
                        SELF.add(e);
                    }
                }
            }
            try {
                var type = MethodType.methodType(int.class, Plug.class, int.class);
                calls += (int) MethodHandles.lookup().findStatic(Plug.class, "twice", type).invokeExact(this, 1);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }

        public Object get() {
            return new IllegalStateException();
        }

        public static void await(Semaphore entered, Semaphore leave) {
            entered.release();
            leave.acquireUninterruptibly();
        }
    }

    public static class PlugAbsent { }

    public static class PlugFailing {
        static final int VALUE = Integer.parseInt("none");
    }

    public static class PlugOther implements Operator {
        public int apply(int value) {
            return value * 3;
        }
    }

    static byte[] bytesOf(String name) {
        try (var in = Unloading.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    static class Loader extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(PLUG)) return super.loadClass(name, resolve);
            if (name.endsWith("Absent")) throw new ClassNotFoundException(name);
            byte[] bytes = bytesOf(name);
            return findLoadedClass(name) instanceof Class<?> loaded ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** It keeps no reference to the loader that it has asked. */
    static class Borrower extends ClassLoader {
        ClassLoader lender;

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return lender.loadClass(name);
        }

        Borrower(ClassLoader lender) throws Exception {
            super(null);
            this.lender = lender;
            Class.forName(PLUG, false, this);
            this.lender = null;
        }
    }

    interface Use {
        Object of(Class<?> type) throws Throwable;
    }

    static Object kept;

    static <T> T make(Class<?> type) throws Exception {
        @SuppressWarnings("unchecked")
        T made = (T) type.getConstructor().newInstance();
        return made;
    }

    static WeakReference<Class<?>> keep(Callable<Class<?>> definer, Use use) throws Throwable {
        Class<?> type = definer.call();
        kept = use.of(type);
        return new WeakReference<>(type);
    }

    static boolean isGone(WeakReference<?> reference) {
        System.gc();
        return reference.refersTo(null);
    }

    static String origin() {
        return kept instanceof Throwable thrown ? " from " + thrown.getStackTrace()[0].getMethodName() : "";
    }

    static void check(String label, Callable<Class<?>> definer, Use use) throws Throwable {
        var type = keep(definer, use);
        boolean before = isGone(type);
        label += origin();
        kept = null;
        System.out.println(label + ": " + before + ", and then " + isGone(type));
    }

    static Class<?> plug() throws Exception {
        return new Loader().loadClass(PLUG);
    }

    static Class<?> hidden(MethodHandles.Lookup.ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(bytesOf(PLUG + "Other"), true, options).lookupClass();
    }

    /** Its profile and its code get to know each operator. */
    static int sum(Operator operator) {
        int sum = 0;
        for (int i = 0; i < 3000; i++) sum += operator.apply(i);
        return sum;
    }

    static WeakReference<Class<?>> runInThread(Thread.Builder builder, Semaphore leave) throws Exception {
        Class<?> type = plug();
        var entered = new Semaphore(0);
        var call = new ArrayDeque<Runnable>();
        call.add(MethodHandleProxies.asInterfaceInstance(Runnable.class, MethodHandles.insertArguments(
                MethodHandles.lookup().unreflect(type.getMethod("await", Semaphore.class, Semaphore.class)), 0, entered, leave)));
        kept = builder.start(() -> call.remove().run());
        entered.acquire();
        return new WeakReference<>(type);
    }

    public static void main(String[] args) throws Throwable {
        Callable<Class<?>> plug = Unloading::plug;
        check("hot", plug, type -> sum(make(type)));
        check("linked", plug, type -> { Unloading.<Runnable>make(type).run(); return null; });
        check("instance", plug, Unloading::make);
        check("empty array", plug, type -> Array.newInstance(type, 0, 0));
        check("loader", plug, Class::getClassLoader);
        check("other class", plug, type -> type.getClassLoader().loadClass(PLUG + "Other"));
        check("exception", plug, type -> Unloading.<Supplier<?>>make(type).get());
        check("borrower", plug, type -> new Borrower(type.getClassLoader()));
        check("proxy", plug, type -> Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {Runnable.class}, (p, m, a) -> null));
        check("static field", plug, type -> MethodHandles.privateLookupIn(type, MethodHandles.lookup()).findStaticVarHandle(type, "calls", int.class));
        check("hidden and hot", Unloading::hidden, type -> sum(make(type)));
        check("hidden instance", Unloading::hidden, Unloading::make);
        check("strong", () -> hidden(MethodHandles.Lookup.ClassOption.STRONG), type -> null);

        for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            var leave = new Semaphore(0);
            var running = runInThread(builder, leave);
            System.out.println("frame: " + isGone(running));
            leave.release();
            ((Thread) kept).join();
        }

        // New classes take the places of the old, and must not be taken for them.
        long unloaded = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        Operator survivor = make(plug());
        long total = 0;
        for (int round = 0; round < 12; round++) {
            Object operator = make(round % 3 == 0 ? plug() : round % 3 == 1 ? hidden() : new Loader().loadClass(PLUG + "Other"));
            total = 31 * total + sum((Operator) operator) + (operator instanceof Runnable ? sum(survivor) : 0);
            operator = null;
            System.gc();
        }
        System.out.println(total + " " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() - unloaded >= 12));
    }
}
