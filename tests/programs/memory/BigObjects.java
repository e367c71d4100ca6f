// Arrays larger than a nursery, and a list too long for a collector that recurses.
// options: -Xmx64m
public class BigObjects {
    record Link(Link next, int value) {}

    public static void main(String[] args) {
        Link list = null;
        for (int i = 0; i < 100_000; i++) list = new Link(list, i);
        Object[] wide = new Object[1_000_000];
        long[] previous = {0};
        for (int i = 1; i <= 20; i++) {
            long[] next = new long[1_000_000 + i];
            System.out.println(next[next.length / 2] + next[next.length - 1] + previous[previous.length - 1]);
            next[next.length / 2] = next[next.length - 1] = i;
            wide[i * 49_999] = Integer.toString(i);
            previous = next;
        }
        System.gc();
        long sum = 0;
        for (; list != null; list = list.next) sum += list.value;
        System.out.println(sum);
        for (int i = 1; i <= 20; i++) System.out.println(wide[i * 49_999]);
    }
}
