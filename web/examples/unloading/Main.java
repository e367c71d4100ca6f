import java.lang.ref.WeakReference;
import java.util.function.Supplier;

// A plug-in is loaded twice. What keeps each copy in memory?
public class Main {
    public static void main(String[] args) throws Exception {
        Supplier<?> first = load();
        Supplier<?> second = load();
        var firstClass = new WeakReference<>(first.getClass());
        var secondClass = new WeakReference<>(second.getClass());
        System.out.println(first.get() + ", " + first.get() + ", " + second.get());
        first = null;
        System.gc();
        System.out.println("Gone: " + firstClass.refersTo(null) + " " + second.get());
        second = null;
        System.gc();
        System.out.println("Gone: " + secondClass.refersTo(null));
    }

    static Supplier<?> load() throws Exception {
        byte[] bytes = Main.class.getResourceAsStream("Main$Greeter.class").readAllBytes();
        var loader = new ClassLoader() {
            Class<?> plugIn = defineClass(null, bytes, 0, bytes.length);
        };
        return (Supplier<?>) loader.plugIn.getConstructor().newInstance();
    }

    public static class Greeter implements Supplier<String> {
        static Greeter latest;
        static int count;

        public String get() {
            latest = this;
            return "Hello " + ++count;
        }
    }
}
