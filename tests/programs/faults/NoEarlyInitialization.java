// Naming a class does not initialize it, whether the code that names it is cold or hot.
import java.util.function.IntSupplier;

public class NoEarlyInitialization {
    static int note(String name) {
        System.out.println(name);
        return name.length();
    }

    interface Parent { int PARENT = note("Parent"); default void method() {} }
    interface Child extends Parent { int CHILD = note("Child"); }
    static class Element { static int value = note("Element"); }

    static class Referenced {
        static int value = note("Referenced");
        static int get() { return value; }
    }

    static int mention(Object object, boolean call) {
        IntSupplier reference = Referenced::get;
        int result = Child.CHILD + new Element[2].length + new Element[1][1].length;
        if (object instanceof Element || object == Element.class) result++;
        return call ? reference.getAsInt() + Element.value + Child.PARENT : result;
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 100; i++) sum += mention("", false);
        System.out.println(sum);
        System.out.println(mention("", true));
    }
}
