// A class whose initializer threw stays unusable, and later errors say why.
public class FailedInitializer {
    static class Broken { static int value = 1 / Integer.parseInt("0"); }
    static class Child extends Broken {}

    static class Fatal {
        static { if (true) throw new AssertionError("not wrapped"); }
        static int value() { return 1; }
    }

    static Object touch(int which) { return which == 0 ? Broken.value : which == 1 ? new Child() : Fatal.value(); }

    public static void main(String[] args) {
        for (int i = 0; i < 90; i++) {
            try {
                System.out.println(touch(i % 3));
            } catch (Error e) {
                if (i >= 6 && i < 87) continue;
                System.out.println(e);
                System.out.println(e.getCause());
            }
        }
    }
}
