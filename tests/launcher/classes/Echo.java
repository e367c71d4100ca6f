// Prints what the launcher passed on.
public class Echo {
    public static void main(String[] args) {
        System.out.println(java.util.List.of(args));
        System.out.println(System.getProperty("colour"));
        System.out.println(System.getProperty("java.class.path"));
        System.out.println(System.getenv("GREETING"));
        System.out.println(Echo.class.desiredAssertionStatus());
        System.exit(Integer.getInteger("status", 0));
    }
}
