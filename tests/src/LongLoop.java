// Times one long loop in main, which only OSR can compile, and then the same loop warmed up.
public final class LongLoop {
    private static final int ITERATIONS = 600_000_000;
    private static final int CALLS = 600;

    public static void main(String[] args) {
        int[] counts = new int[1024];
        long start = System.nanoTime();
        long state = 1;
        for (int i = 0; i < ITERATIONS; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            counts[(int) (state >>> 54)] += i;
        }
        long inMain = System.nanoTime() - start;

        long warm = 0;
        for (int round = 0; round < 2; round++) {
            start = System.nanoTime();
            long again = 1;
            for (int call = 0; call < CALLS; call++) {
                again = scatter(counts, again, ITERATIONS / CALLS);
            }
            warm = System.nanoTime() - start;
            if (again != state) {
                throw new AssertionError("the two loops disagree");
            }
        }
        System.out.println((double) inMain / warm);
    }

    private static long scatter(int[] counts, long state, int iterations) {
        for (int i = 0; i < iterations; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            counts[(int) (state >>> 54)] += i;
        }
        return state;
    }
}
