// The forms of main other than the classic one. This class itself has none.
public class Mains {
    static class Instance {
        void main(String[] args) {
            System.out.println(java.util.List.of(getClass(), args[0]));
        }
    }

    static class Heir extends Instance {}

    static class Bare {
        static void main() {
            System.out.println("no parameters");
        }
    }
}
