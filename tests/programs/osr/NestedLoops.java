// Enters compiled code in each loop of a nest, with live locals of every type.
public class NestedLoops {
    static long nest(int outer, int middle, int inner) {
        long sum = 1L << 40;
        float f = 0.5f;
        double d = -0.25;
        int[] cells = new int[4];
        for (int i = 0; i < outer; i++) {
            String label = i % 2 == 0 ? "even" : "odd";
            for (int j = 0; j < middle; j++) {
                for (int k = 0; k < inner; k++) {
                    cells[k & 3] += i ^ j;
                    d += f;
                }
                sum = sum * 3 + label.length() + cells[j & 3];
            }
            f += 1;
        }
        return sum + (long) d;
    }

    /** The same slots hold other types in each loop. */
    static long reusedSlots() {
        long result = 0;
        { Object text = "abc"; for (int i = 0; i < 300; i++) result += text.hashCode(); }
        { long wide = 7; while (wide < 3000) result ^= wide += 7; }
        { int small = 0; Object box = null; do box = new int[] {small}; while (++small < 300);
          result += ((int[]) box)[0]; }
        return result;
    }

    /** Several activations of one method are in the loop when it gets compiled. */
    static int recursive(int depth) {
        int sum = depth;
        for (int i = 0; i < 120; i++) sum += i == 10 && depth > 0 ? recursive(depth - 1) : i;
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(nest(2, 2, 300));
        System.out.println(nest(2, 300, 0));
        System.out.println(nest(300, 0, 0));
        System.out.println(nest(9, 9, 9));
        System.out.println(reusedSlots());
        System.out.println(recursive(5));
    }
}
