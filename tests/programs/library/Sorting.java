// The kernels that sort primitives, at lengths that are sorted at once, merged by the library, and first partitioned.
// modes: -stress -optimizing-hot (the work is in natives)
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;

public class Sorting {
    static final Random random = new Random(4);
    static final double[] EDGES = {Double.NaN, 0.0, -0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY,
            Double.MIN_VALUE, -Double.MIN_VALUE, Float.MIN_VALUE, -Float.MIN_VALUE, -Double.MAX_VALUE};

    /** The ends are left out, and must stay as they are. */
    static void sort(String name, int length, IntToLongFunction element) {
        int[] ints = new int[length + 3];
        long[] longs = new long[length + 3];
        float[] floats = new float[length + 3];
        double[] doubles = new double[length + 3];
        for (int i = 0; i < length + 3; i++) {
            longs[i] = element.applyAsLong(i);
            ints[i] = (int) longs[i];
            doubles[i] = i % 97 < 9 && length < 2000 ? EDGES[random.nextInt(EDGES.length)] : longs[i] / 7.0;
            floats[i] = (float) doubles[i];
        }
        Arrays.sort(ints, 1, length + 1);
        Arrays.sort(longs, 1, length + 1);
        Arrays.sort(floats, 1, length + 1);
        Arrays.parallelSort(doubles, 1, length + 1);
        System.out.println(name + " " + length + " " + Arrays.hashCode(ints) + " " + Arrays.hashCode(longs) + " "
                + Arrays.hashCode(floats) + " " + Arrays.hashCode(doubles));
    }

    public static void main(String[] args) {
        for (int length : new int[] {0, 1, 2, 19, 33, 300, 1023, 1024, 34_000}) {
            sort("random", length, i -> random.nextLong() >> i % 64);
        }
        sort("runs", 5000, i -> i % 2000 - 900);
        sort("descending", 5000, i -> -i);
        sort("mostly the least", 34_000, i -> i % 9 == 0 ? random.nextInt(5) : Long.MIN_VALUE + Integer.MIN_VALUE + (1L << 32));
        try {
            Arrays.sort(new int[4], 2, 5);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e);
        }
    }
}
