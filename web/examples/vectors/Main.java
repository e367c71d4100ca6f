// Three loops that look much alike. Which can do four
// iterations at once?
public class Main {
    public static void main(String[] args) {
        int[] x = new int[1000];
        int[] y = new int[1000];
        float[] weights = new float[1000];
        for (int i = 0; i < 1000; i++) {
            x[i] = i % 7;
            weights[i] = 1f / (i + 1);
        }
        for (int round = 0; round < 2_000; round++) {
            scale(y, x, 3);
            accumulate(y);
            total(weights);
        }
        System.out.println(y[999] + " " + total(weights));
    }

    static void scale(int[] to, int[] from, int factor) {
        for (int i = 0; i < to.length; i++) {
            to[i] = from[i] * factor;
        }
    }

    static void accumulate(int[] numbers) {
        for (int i = 1; i < numbers.length; i++) {
            numbers[i] += numbers[i - 1];
        }
    }

    static float total(float[] numbers) {
        float sum = 0;
        for (float number : numbers) {
            sum += number;
        }
        return sum;
    }
}
