// Loops that run a constant few times, and loops whose test is not the usual one.
public class ShortLoops {
    static int neighbours(boolean[][] grid, int row, int column) {
        int count = 0;
        for (int i = -1; i <= 1; i++) {
            for (int j = 1; j >= -1; j--) {
                if ((i != 0 || j != 0) && grid[row + i][column + j]) count++;
            }
        }
        return count;
    }

    static int[] escaped;

    static int confined(int x, int divisor) {
        int[] powers = new int[4];
        for (int i = 0; i < powers.length; i++) {
            powers[i] = x << i;
            if (x == 777 && i == 2) escaped = powers;
            powers[i] /= divisor + i;
        }
        return powers[1] + powers[3];
    }

    static int nearOverflow() {
        int count = 0;
        for (int i = Integer.MAX_VALUE - 5; i < Integer.MAX_VALUE; i += 4) {
            if (++count > 6) throw new IllegalStateException("wrapped to " + i);
        }
        return count;
    }

    static int pairs(int from, int to) {
        int h = 0, fuel = 50;
        for (int i = from; i + 2 <= to && fuel-- > 0; i += 2) h = h * 31 + i;
        for (int i = to; i - 1 > from && fuel-- > 0; i--) h = h * 31 + i;
        for (int i = from; i != to && fuel-- > 0; i++) h = h * 31 + i;
        return h;
    }

    public static void main(String[] args) {
        boolean[][] grid = new boolean[9][9];
        long h = 0;
        for (int n = 0; n < 3000; n++) {
            grid[n % 9][n % 7] ^= true;
            try {
                h = h * 31 + neighbours(grid, 1 + n % 7, 1 + n % (n < 2900 ? 7 : 8)) + pairs(n % 3, 3 + n % 11);
                h = h * 31 + confined(n, n < 2950 ? 1 : -2);
                h += n % 4 == 0 ? nearOverflow() : 0;
            } catch (RuntimeException e) {
                h = h * 31 + e.getMessage().hashCode();
            }
        }
        System.out.println(h + " " + java.util.Arrays.toString(escaped));
        int[] ends = {Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 5, Integer.MAX_VALUE - 3, Integer.MAX_VALUE};
        for (int from : ends) {
            for (int to : ends) System.out.println(pairs(from, to));
        }
    }
}
