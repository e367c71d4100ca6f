// Calls two methods for which tests/outside has intrinsics.
public class Replaced {
    static int combine(int left, int right) {
        return left + right;
    }

    static int misfit(int value) {
        return value;
    }

    static int both() {
        return combine(6, 7) + misfit(100);
    }

    public static void main(String[] args) {
        int first = both(), last = first;
        for (int i = 0; i < 5000; i++) last = both();
        System.out.println("from " + first + " to " + last);
    }
}
