// The search for a handler meets catch types that nothing has loaded yet.
import java.util.*;

public class UnloadedHandler {
    static class Never extends RuntimeException {}
    static class General extends RuntimeException {}
    static class Special extends General {}

    static void fail(int i) {
        if (i == 0 || i == 100) throw new Special();
        if (i == 101) new Stack<>().pop();
    }

    static String cold(int i) {
        try {
            fail(i);
            return "returned";
        } catch (Never | MissingResourceException e) {
            return "wrong handler";
        } catch (General e) {
            return "general";
        }
    }

    static String hot(int i) {
        try {
            return cold(i);
        } catch (IllformedLocaleException e) {
            return "wrong handler";
        } catch (EmptyStackException e) {
            return "empty";
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 103; i++) {
            String result = hot(i);
            if (i < 2 || i >= 100) System.out.println(result);
        }
    }
}
