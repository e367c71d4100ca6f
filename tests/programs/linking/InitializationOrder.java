// Initialization order (JVMS 5.5): parents first, cycles see defaults, and only the declaring class.
public class InitializationOrder {
    static int note(String what, int value) {
        System.out.println(what);
        return value;
    }

    interface Plain { int PLAIN = note("Plain", 1); }
    interface WithDefault { int WITH = note("WithDefault", 2); default void method() {} }
    static class Parent { static int inherited = note("Parent", 3); }

    static class Child extends Parent implements Plain, WithDefault {
        static final String CONSTANT = "constant";
        static int own = note("Child", 4);
    }

    static class Egg { static int value = note("Egg", Hen.value + 1); }
    static class Hen { static int value = note("Hen", Egg.value + 10); }
    static class Late { static int value = note("Late", 5); }
    static class Named { static int value = note("Named", 6); }

    /** Its accessor gets hot while the class is still being initialized. */
    static class Busy {
        static int count;
        static { for (int i = 0; i < 200; i++) bump(); }
        static int bump() { return ++count; }
    }

    static int rarely(int i) { return i == 150 ? note("before Late", 0) + Late.value : 1; }

    public static void main(String[] args) throws Exception {
        System.out.println(Child.CONSTANT);
        System.out.println(Child.inherited);
        new Child();
        System.out.println(Child.PLAIN);
        System.out.println(Egg.value * 100 + Hen.value);
        int sum = Busy.bump();
        for (int i = 0; i < 200; i++) sum += rarely(i);
        System.out.println(sum);
        System.out.println(Class.forName(Named.class.getName(), false, Named.class.getClassLoader()));
        Class.forName(Named.class.getName());
    }
}
