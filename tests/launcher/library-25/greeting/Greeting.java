package greeting;

public class Greeting {
    public static String text() {
        return "for release 25 and later";
    }
}
