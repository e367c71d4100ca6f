// Runtime.halt sets the exit code and runs no hook.
public class Halt {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.out.print("no line end");
        Runtime.getRuntime().halt(200);
    }
}
