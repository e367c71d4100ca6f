/// `main` is called once, so your tier is asked for its loop. The Compilation view shows the Wasm, or why it has declined.
public class Main {
    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 10_000; i++) {
            sum += i % 7;
        }
        System.out.println("The mean is " + sum / 10_000.0);
    }
}
