// An array outlives its iteration, and an object escapes only at the bottom of a recursion.
public class LateEscape {
    static class Box { int value; }

    static Box escaped;

    static long fibonacci(int n) {
        long[] previous = {0, 1};
        for (int i = 0; i < n; i++) {
            long[] next = new long[2];
            next[0] = previous[1];
            next[1] = previous[0] + previous[1];
            previous = next;
        }
        return previous[0];
    }

    static void descend(Box box, int depth) {
        if (depth == 12) escaped = box;
        else if (depth != 3) descend(box, depth + 1);
    }

    static int maybeEscape(int start) {
        var box = new Box();
        box.value = 1;
        descend(box, start);
        if (escaped != null) escaped.value += 10;
        return box.value;
    }

    public static void main(String[] args) {
        for (int i = 0; i <= 91; i++) {
            long number = fibonacci(i);
            int value = maybeEscape(i == 90 ? 4 : 0);
            if (i < 3 || i > 88) System.out.println(java.util.List.of(number, value));
        }
        System.out.println(escaped.value);
    }
}
