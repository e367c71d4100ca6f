// Press Run. Every method starts in the interpreter. Watch the hot ones get
// compiled, and the loop in longestChain move to compiled code as it runs.
public class Main {
    public static void main(String[] args) {
        for (int limit = 10; limit <= 10_000_000; limit *= 10) {
            System.out.printf("Below %,d the longest chain starts at %,d%n",
                    limit, longestChain(limit));
        }
    }

    static int longestChain(int limit) {
        int best = 1, bestLength = 0;
        for (int start = 1; start < limit; start++) {
            int length = chainLength(start);
            if (length > bestLength) {
                best = start;
                bestLength = length;
            }
        }
        return best;
    }

    // Halve an even number; triple an odd one and add 1. How long until 1?
    static int chainLength(long n) {
        int length = 0;
        for (; n != 1; length++) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        }
        return length;
    }
}
