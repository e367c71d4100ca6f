/// Run this, open the compilation of `weigh`, and step through its graph to the pass `hoisting`, which is yours.
public class Main {
    static int factor = 3;

    static int weigh(int count, int scale, int parts) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += i ^ (scale * scale + factor + scale / parts);
        }
        return sum;
    }

    public static void main(String[] args) {
        int interpreted = weigh(10, 7, 2);
        for (int i = 0; i < 20_000; i++) {
            weigh(5, i, 3);
        }
        System.out.println(weigh(10, 7, 2) + " should be " + interpreted);
        System.out.println(weigh(0, 7, 0) + " should be 0, since nothing is divided");
    }
}
