// Arrays of every type: creation, loads, stores, copies, and the checks on each.
import java.util.Arrays;

public class ArrayAccess {
    static long roundTrip(int length, int store, int load, long value) {
        boolean[] z = new boolean[length];
        byte[] b = new byte[length];
        char[] c = new char[length];
        short[] s = new short[length];
        int[] i = new int[length];
        long[] l = new long[length];
        float[] f = new float[length];
        double[] d = new double[length];
        Object[] o = new String[length];
        z[store] = value < 0;
        b[store] = (byte) value;
        c[store] = (char) value;
        s[store] = (short) value;
        i[store] = (int) value;
        l[store] = value;
        f[store] = value;
        d[store] = value;
        o[store] = value == 13 ? new Object() : "text";
        return (z[load] ? 1 : 0) + b[load] + c[load] + s[load] + (long) i[load] + l.clone()[load]
                + (long) f[load] + (long) d[load] + (o[load] == null ? 0 : o.length);
    }

    static String copy(int from, int to, int count) {
        long[] longs = {1, 2, 3, 4, 5};
        Object[] objects = {"a", "b", "c", 4, "e"};
        String[] strings = new String[5];
        System.arraycopy(longs, from, longs, to, count);
        try {
            System.arraycopy(objects, from, strings, to, count);
        } catch (ArrayStoreException e) {
            strings[4] = "refused";
        }
        return Arrays.toString(longs).concat(Arrays.toString(strings));
    }

    static Object attempt(int which) {
        try {
            return switch (which) {
                case 0 -> roundTrip(3, 2, 2, -0x1234_5678_9abcL);
                case 1 -> roundTrip(3, 1, 2, -1);
                case 2 -> roundTrip(3, 3, 0, 1);
                case 3 -> roundTrip(3, 0, -1, 1);
                case 4 -> roundTrip(3, 0, Integer.MIN_VALUE, 1);
                case 5 -> roundTrip(-1, 0, 0, 1);
                case 6 -> roundTrip(1, 0, 0, 13);
                case 7 -> Arrays.deepToString(new int[2][1][2]);
                case 8 -> Arrays.deepToString(new String[2][1][]);
                case 9 -> new long[0][-which];
                case 10 -> copy(0, 1, 3);
                case 11 -> copy(1, 0, 4);
                case 12 -> copy(5, 5, 0);
                default -> copy(1, 0, Integer.MAX_VALUE);
            };
        } catch (RuntimeException e) {
            return e;
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 60; round++) {
            for (int which = 0; which < 14; which++) {
                Object result = attempt(which);
                if (round % 59 == 0) System.out.println(result);
            }
        }
    }
}
