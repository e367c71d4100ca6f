// Proxies, annotations and serialization, which the library builds on class definition and reflection.
import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Proxies {
    public interface Greeter extends Serializable { String name(); default String greet(long n) { return "hello " + name() + n; } }
    interface Secret { int pin() throws IOException; }
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT, ElementType.PARAMETER})
    @interface Range { long max() default 1L << 40; float step() default 0.5f; String unit() default "\u00b5\0\ud83d"; Class<?> of() default int[].class; }
    record Reading(@Range(max = 9, of = void.class) int value, List<@Range String> notes) implements Serializable {
        Reading { if (value < 0) throw new IllegalArgumentException(); }
    }
    static class Plain { int fromConstructor = 5; }
    static class Saved extends Plain implements Serializable {
        static { System.out.println("Saved starts"); }
        final double[] values = {1.5};
        transient int skipped = 3;
        Object self = this;
        Thread.State state = Thread.State.NEW;
    }

    static class Handler implements InvocationHandler, Serializable {
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.isDefault()) return InvocationHandler.invokeDefault(proxy, method, arguments);
            if (method.getName().equals("run")) throw new IOException("checked");
            return method.getName().equals("pin") ? null : method.getName();
        }
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T object) throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) { out.writeObject(object); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static Object proxy(Class<?>... interfaces) { return Proxy.newProxyInstance(Proxies.class.getClassLoader(), interfaces, new Handler()); }

    public static void main(String[] args) throws Exception {
        var greeter = (Greeter) proxy(Greeter.class, Runnable.class);
        System.out.println(greeter.greet(1) + " " + greeter + " " + greeter.getClass().getModule() + " " + copy(greeter).greet(2));
        try { ((Runnable) greeter).run(); } catch (UndeclaredThrowableException e) { System.out.println(e.getCause()); }
        try { greeter.hashCode(); } catch (ClassCastException e) { System.out.println(e.getMessage()); }
        try { ((Secret) proxy(Secret.class)).pin(); } catch (NullPointerException e) { System.out.println(e.getMessage()); }

        for (var component : Reading.class.getRecordComponents()) {
            System.out.println(Arrays.stream(component.getAnnotationsByType(Range.class)).map(r -> r.max() + " " + r.step() + " " + r.of()
                    + r.unit().chars().boxed().toList()).toList() + " " + component.getGenericSignature() + " " + component.getAccessor());
        }
        var notes = (AnnotatedParameterizedType) Reading.class.getDeclaredField("notes").getAnnotatedType();
        Range range = notes.getAnnotatedActualTypeArguments()[0].getAnnotation(Range.class);
        System.out.println(range.max() + " " + range.equals(copy(range)) + " " + Reading.class.getDeclaredConstructors()[0].getParameterAnnotations()[0].length);

        System.out.println(ObjectStreamClass.lookup(Saved.class).getSerialVersionUID() + " " + ObjectStreamClass.lookup(int[][].class).getSerialVersionUID());
        var saved = new Saved();
        saved.fromConstructor = 6;
        saved = copy(saved);
        System.out.println(saved.fromConstructor + " " + saved.values[0] + " " + saved.skipped + " " + (saved.self == saved) + " " + saved.state);
        System.out.println(copy(new Reading(3, List.of("a"))) + " " + copy(new TreeMap<>(Map.of(1, 'x'))) + " " + copy(int.class));
        int offset = args.length + 2;
        System.out.println(copy((IntUnaryOperator & Serializable) x -> x + offset).applyAsInt(1) + " "
                + copy((Function<String, Integer> & Serializable) String::length).apply("four"));
        System.out.println(copy(new IllegalStateException("kept")).getStackTrace()[0].getMethodName());
    }
}
