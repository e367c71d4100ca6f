/// Run this, open the compilation of `mix`, and step through its graph to the pass `numbering`, which is yours.
public class Main {
    static int mix(int a, int b) {
        int sum = a * b + (b * a >> 3);
        return a % 3 == 0 ? sum + (a - b) * b : sum - (a - b) * b;
    }

    public static void main(String[] args) {
        int interpreted = mix(1000, 7);
        for (int i = 0; i < 20_000; i++) {
            mix(i, 7);
        }
        System.out.println(mix(1000, 7) + " should be " + interpreted);
    }
}
