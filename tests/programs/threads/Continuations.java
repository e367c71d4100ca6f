// options: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED -Xmx64m -esa
// modes: -interpreter -baseline -optimizing -java -java-stress (the stress modes and the default cover them)
// Continuations by themselves: generators, deep and nested ones, pinning, their stacks, and their garbage.
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.Consumer;
import jdk.internal.vm.*;

public class Continuations {
    static final ContinuationScope INNER = new ContinuationScope("inner"), OUTER = new ContinuationScope("outer");

    static class Generator<T> implements Iterator<T> {
        final Continuation body;
        T next;

        Generator(Consumer<Consumer<T>> source) {
            body = new Continuation(INNER, () -> source.accept(value -> {
                next = value;
                Continuation.yield(INNER);
            }));
            body.run();
        }

        public boolean hasNext() { return !body.isDone(); }

        public T next() {
            T value = next;
            body.run();
            return value;
        }
    }

    // Each frame has a young object, a long and a double across the yield.
    static long visit(int from, int to, Consumer<String> sink) {
        if (from >= to) return 1;
        String label = "n" + from;
        double half = from / 2.0;
        long left = visit(from + 1, from + 1 + (to - from) * 7 / 8 - (to - from < 8 ? 0 : 1), sink);
        sink.accept(label);
        return left * 31 + label.length() + (long) half + visit(from + 1 + (to - from) * 7 / 8, to, sink);
    }

    static void descend(int depth, boolean fails) {
        if (depth > 0) descend(depth - 1, fails);
        else if (Continuation.yield(INNER) && fails) throw new IllegalArgumentException("from the bottom");
    }

    static class Initialized {
        static { attempt("in an initializer"); }
    }

    static void attempt(String where) {
        try {
            System.out.println(where + ": pinned " + Continuation.isPinned(INNER));
            Continuation.yield(INNER);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(element -> element.getMethodName().replaceAll("\\$.*", "")).toList();
    }

    static int finish(Continuation continuation) {
        int runs = 0;
        for (; !continuation.isDone(); runs++) continuation.run();
        return runs;
    }

    /** Defined anew as a hidden class, which only its own frames and its own static field refer to. */
    static class Mortal {
        static Object self;

        static void work() {
            self = Continuation.getCurrentContinuation(INNER);
            int sum = 0;
            for (int i = 0; i < 200; i++) sum += Continuation.yield(INNER) ? i : 0;
            System.out.println("a frozen frame has kept its class: " + sum);
        }
    }

    static WeakReference<Class<?>> mortalClass;

    static Continuation startMortal() throws Exception {
        byte[] bytes = Continuations.class.getResourceAsStream("Continuations$Mortal.class").readAllBytes();
        var lookup = MethodHandles.lookup().defineHiddenClass(bytes, true);
        mortalClass = new WeakReference<>(lookup.lookupClass());
        MethodHandle[] work = { lookup.findStatic(lookup.lookupClass(), "work", MethodType.methodType(void.class)) };
        var continuation = new Continuation(INNER, () -> {
            try {
                takeFirst(work).invokeExact();
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
        for (int i = 0; i < 150; i++) continuation.run();
        return continuation;
    }

    static MethodHandle takeFirst(MethodHandle[] handles) {
        return Arrays.asList(handles).set(0, null);
    }

    static void unloading() throws Exception {
        Continuation kept = startMortal();
        System.gc();
        finish(kept);
        startMortal();
        System.gc();
        System.out.println("an abandoned one has not: " + mortalClass.refersTo(null));
    }

    public static void main(String[] args) throws Exception {
        var first = new Generator<String>(sink -> sink.accept("sum " + visit(0, 3000, sink)));
        var second = new Generator<String>(sink -> first.forEachRemaining(text -> sink.accept(text + "!")));
        int hash = 0;
        for (int i = 0; second.hasNext(); i++) {
            hash = hash * 31 + second.next().hashCode();
            if (i == 1000) System.gc();
        }
        System.out.println(hash + " " + first.next);

        var deep = new Continuation(INNER, () -> descend(500, true));
        deep.run();
        System.out.println(deep.getStackTrace().length + " " + names(deep.getStackTrace()).subList(0, 2));
        var elsewhere = new Thread(() -> {
            try {
                deep.run();
            } catch (IllegalArgumentException e) {
                System.out.println(deep.isDone() + " " + names(e.getStackTrace()).subList(500, e.getStackTrace().length));
            }
        });
        elsewhere.start();
        elsewhere.join();
        try {
            deep.run();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }

        var outer = new Continuation(OUTER, () -> System.out.println("inner runs " + finish(new Continuation(INNER, () -> {
            Continuation.yield(OUTER);
            Continuation.yield(INNER);
            System.out.println(names(new Throwable().getStackTrace()));
            Continuation.yield(OUTER);
        }))));
        outer.run();
        System.out.println(names(outer.getStackTrace()));
        System.out.println("outer runs " + finish(outer));

        Object lock = new Object();
        var pinned = new Continuation(INNER, () -> {
            Continuation.pin();
            attempt("in a critical section");
            Continuation.unpin();
            new Initialized();
            synchronized (lock) {
                Continuation.yield(INNER);
                System.out.println("holds it again: " + Thread.holdsLock(lock));
            }
            try {
                Continuation.unpin();
            } catch (IllegalStateException e) {
                System.out.println("unpinned too often");
            }
        });
        System.out.println("runs " + finish(pinned) + " " + Thread.holdsLock(lock));

        List<WeakReference<Object>> held = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            new Continuation(INNER, () -> {
                byte[] data = new byte[500_000];
                held.add(new WeakReference<>(data));
                descend(20, false);
                System.out.println(data.length);
            }).run();
        }
        System.gc();
        System.out.println("abandoned and collected: " + held.stream().allMatch(data -> data.refersTo(null)));
        unloading();
    }
}
