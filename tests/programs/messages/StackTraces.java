// Traces have every frame and line, in the library too, and none of the hidden frames.
import java.util.List;

public class StackTraces {
    static class Custom extends RuntimeException {
        Custom(Throwable cause) { super("custom", cause); }
    }

    StackTraces(int depth) {
        if (depth > 0) new StackTraces(depth - 1);
        List.of("x").forEach(text -> {
            try {
                Integer.parseInt(text);
            } catch (NumberFormatException e) {
                throw new Custom(e);
            }
        });
    }

    public static void main(String[] args) {
        for (int i = 0; i <= 70; i++) {
            try {
                new StackTraces(2);
            } catch (Custom e) {
                if (i % 70 == 0) e.printStackTrace(System.out);
            }
        }
        try {
            Class.forName("Absent", false, null);
        } catch (ClassNotFoundException e) {
            e.printStackTrace(System.out);
        }
        System.out.println(List.of(Thread.currentThread().getStackTrace()));
    }
}
