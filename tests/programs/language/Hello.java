// The smallest program: it needs the whole boot, and nothing else.
public class Hello {
    public static void main(String[] args) {
        System.out.println("Hello, world");
    }
}
