package greeting;

public class Greeting {
    public static String text() {
        return "for any release";
    }
}
