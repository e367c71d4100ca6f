/// Run calls these methods until your tier is asked for them. The Compilation view shows its Wasm, or why it has declined.
public class Main {
    static int next(int x) {
        return x + 1;
    }

    static int squareLess(int x, int y) {
        return x * x - y;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20; i++) {
            next(i);
            squareLess(i, 1);
        }
        System.out.println("next(41) = " + next(41));
        System.out.println("squareLess(7, 9) = " + squareLess(7, 9));
    }
}
