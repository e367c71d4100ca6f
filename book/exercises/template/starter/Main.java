/// Run calls these methods until your tier is asked for them. The Compilation view shows its Wasm, or why it has declined.
public class Main {
    static int second(int a, int b) {
        return b;
    }

    static int scale(int a, int b) {
        return a * b + 7;
    }

    static int quotient(int a, int b) {
        return a / b;
    }

    static int quarter(int a) {
        return a / 4;
    }

    public static void main(String[] args) {
        for (int i = 1; i <= 20; i++) {
            second(i, i);
            scale(i, i);
            quotient(i, i);
            quarter(i);
        }
        System.out.println("second(1, 2) = " + second(1, 2));
        System.out.println("scale(5, 7) = " + scale(5, 7));
        System.out.println("quarter(-7) = " + quarter(-7));
        try {
            System.out.println("quotient(1, 0) = " + quotient(1, 0));
        } catch (ArithmeticException e) {
            System.out.println("quotient(1, 0) throws " + e);
        }
    }
}
