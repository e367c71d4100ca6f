// Loops that only count, whose counters must end as if they had run.
public class IdleLoops {
    static long nested(int rows, int columns) {
        int count = 0, unused = 1;
        long wide = 5;
        for (int row = 0; row < rows; row++) {
            for (int column = columns; column > 0; column--) {
                count += 3;
                wide += rows;
            }
        }
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < row; column++) unused = unused * 31 + column;
        }
        return count * 31L + wide;
    }

    static long steps(int from, int to) {
        int i = from, count = 0;
        for (; i <= to; i += 7) count++;
        int j = to;
        for (; j > from; j -= 3) count += from;
        return (count * 31L + i) * 31 + j;
    }

    static long longCounter(long from, long to) {
        int count = 0;
        long i = from;
        for (; i < to; i++) count -= 5;
        return i * 31 + count;
    }

    /// With the largest limit, the counter overflows before it gets past.
    static int overflows(int from, int to) {
        int count = 0;
        for (int i = from; i < to; i += 600_000_000) count++;
        return count;
    }

    static void reads(int[] values, int count) {
        for (int i = 0; i < count; i++) {
            int unused = values[i];
        }
    }

    public static void main(String[] args) {
        long h = 0;
        for (int n = 0; n < 1500; n++) {
            h = h * 31 + nested(n % 9 - 1, n % 13 - 2) + steps(n % 5 - 2, n % 41 - 3);
            h = h * 31 + longCounter(Long.MAX_VALUE - n % 20, Long.MAX_VALUE - n % 7) + overflows(-n, 1_500_000_000);
            reads(new int[20], n % 21);
        }
        System.out.println(h);
        System.out.println(steps(Integer.MAX_VALUE - 40, Integer.MAX_VALUE - 7));
        System.out.println(overflows(0, 2_000_000_000));
        try {
            reads(new int[20], 21);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }
}
