// One class file in two loaders makes two classes, in two run-time packages. Loader constraints hold.
import java.io.IOException;
import java.util.*;
import java.util.function.Supplier;

public class Loaders {
    public static class Counter implements Supplier<Object> {
        static int count;
        public Object get() { return ++count; }
    }

    public static class Intruder implements Supplier<Object> {
        public Object get() { return Loaders.packagePrivate(); }
    }

    public static class Smuggler implements Supplier<Object> {
        public Object get() { return Loaders.take(new Counter()); }
    }

    static String packagePrivate() { return "reached"; }

    public static String take(Counter counter) { return "taken"; }

    /** Defines the nested classes itself, and leaves the rest to its parent. */
    static class ChildFirst extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("Loaders$")) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name, name);
        }

        Class<?> define(String name, String file) {
            System.out.println("defining " + name);
            try (var in = getParent().getResourceAsStream(file + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }

        Object run(String name) {
            try {
                return ((Supplier<?>) Class.forName(name, true, this).getConstructor().newInstance()).get();
            } catch (ReflectiveOperationException | LinkageError e) {
                return e.getClass();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ChildFirst first = new ChildFirst(), second = new ChildFirst();
        String counter = Counter.class.getName();
        System.out.println(List.of(first.run(counter), first.run(counter), second.run(counter), Counter.count));
        System.out.println(Class.forName("[L" + counter + ";", false, first).getClassLoader() == first);
        System.out.println(first.run("Loaders$Intruder"));
        System.out.println(first.run("Loaders$Smuggler"));
        for (String name : List.of(counter, "Misnamed", "java.lang.Mine")) {
            try {
                first.define(name, counter);
            } catch (LinkageError | SecurityException e) {
                System.out.println(e.getClass());
            }
        }
    }
}
