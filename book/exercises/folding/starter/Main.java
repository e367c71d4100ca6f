/// Run this, open the compilation of `scale`, and step through its graph to the pass `fold`, which is yours.
public class Main {
    static int width, height;

    static int scale(int x) {
        width = 4;
        height = 6;
        return x * (width + height - 2) + (width - 4);
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += scale(i);
        }
        System.out.println(sum + " should be 1599920000");
    }
}
