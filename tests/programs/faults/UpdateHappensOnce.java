// A side effect next to a change of tier is neither lost nor repeated.
public class UpdateHappensOnce {
    static class First { static int value = Integer.parseInt("10"); }
    static class Second { int value = 20; }

    static int before, calls, after;
    static final int[] cells = new int[1];

    static int call(int i) {
        calls++;
        return i == 220 ? new Second().value : 0;
    }

    static int step(int i) {
        return before++ + (i == 120 ? First.value : 0) + cells[0]++ + call(i) + after++;
    }

    public static void main(String[] args) {
        long sum = 0;
        int iterations = 0;
        for (int i = 0; iterations++ < 400; i++) sum += step(i);
        System.out.println(java.util.Arrays.toString(new long[] {sum, iterations, before, cells[0], calls, after}));
    }
}
