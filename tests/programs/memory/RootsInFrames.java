// References in locals, operands, pending exceptions and other threads' frames are roots.
public class RootsInFrames {
    static Object garbage;

    static int[] box(int value) {
        garbage = new byte[30_000];
        return new int[] {value};
    }

    static int add(int[] a, long noise, int[] b, int[] c) { return a[0] + b[0] + c[0] + (int) (noise >> 32); }

    static int descend(int depth) {
        int[] local = box(depth);
        if (depth == 0) {
            System.gc();
            return 0;
        }
        int sum = add(box(1), -1L, box(descend(depth - 1)), local);
        try {
            try {
                throw new IllegalStateException(Integer.toString(depth));
            } finally {
                box(0);
            }
        } catch (IllegalStateException e) {
            return sum + local[0] + Integer.parseInt(e.getMessage());
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int[] results = new int[2];
        var other = new Thread() {
            public void run() { results[0] = descend(80); }
        };
        other.start();
        results[1] = descend(90);
        other.join();
        System.out.println(java.util.Arrays.toString(results));
        System.out.println(descend(100));
    }
}
