// The helpful message of each instruction that can meet null, and of each source of that null.
public class NullPointers {
    static class Node {
        Node next;
        long weight;
        int[][] grid = new int[2][];

        Node find(String key, int[] path, long limit) { return null; }
    }

    static Node shared;
    Node own;

    void fail(int which, Node parameter, int index) {
        Node node = new Node(), local = null;
        Object[] objects = null;
        Integer boxed = null;
        switch (which) {
            case 0 -> local.weight = 1;
            case 1 -> index = (int) parameter.weight;
            case 2 -> node.next.next = node;
            case 3 -> shared.find("", null, 0);
            case 4 -> node.find("", null, 0).toString();
            case 5 -> node.grid[index][0] = 1;
            case 6 -> index = node.grid[0][1];
            case 7 -> index = objects.length;
            case 8 -> objects[0] = objects;
            case 9 -> index = boxed;
            case 10 -> { synchronized (own) { index++; } }
            case 11 -> throw (RuntimeException) (Object) local;
            case 12 -> (index > 0 ? local : shared).hashCode();
            case 13 -> ((Runnable) null).run();
            case 14 -> throw new NullPointerException();
            case 15 -> "text".contains(null);
            default -> System.arraycopy(null, 0, objects, 0, 0);
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 6; round++) {
            for (int which = 0; which <= 16; which++) {
                try {
                    new NullPointers().fail(which, null, 1);
                } catch (NullPointerException e) {
                    if (round % 5 == 0) System.out.println(e.getMessage());
                }
            }
        }
    }
}
