/// Run calls these methods until your tier is asked for them. The Compilation view shows its Wasm, or why it has declined.
public class Main {
    static int sign(int a) {
        if (a < 0) {
            return -1;
        }
        return a == 0 ? 0 : 1;
    }

    static int digits(int a) {
        int count = 1;
        while (a > 9) {
            a /= 10;
            count++;
        }
        return count;
    }

    static int days(int month) {
        return switch (month) {
            case 2 -> 28;
            case 4, 6, 9, 11 -> 30;
            default -> 31;
        };
    }

    public static void main(String[] args) {
        for (int i = 1; i <= 20; i++) {
            sign(i);
            digits(i);
            days(i);
        }
        System.out.println("sign(-5) = " + sign(-5));
        System.out.println("digits(12345) = " + digits(12345));
        System.out.println("days(9) = " + days(9));
    }
}
