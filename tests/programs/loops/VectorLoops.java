// Loops that get vectors, with every length up to several vectors, arrays that are one, and values at the extremes.
import java.util.Arrays;
import java.util.Random;

public class VectorLoops {
    static final int SIZE = 100;
    static int[] ints, otherInts;
    static long[] longs;
    static float[] floats;
    static double[] doubles, otherDoubles;
    static byte[] bytes, otherBytes;
    static short[] shorts;
    static char[] chars;
    static boolean[] booleans;

    static void add(int[] to, int[] from, int n, int shift) {
        for (int i = 0; i < n; i++) to[i + shift] = from[i] + to[i + 4] * 3;
    }

    static void downwards(int[] to, int[] from, int n, int shift) {
        for (int i = n; i >= 4; i--) to[i - 4 + shift] = (from[i] >> 3 ^ i) - Math.abs(from[i]);
    }

    static void twoCounters(byte[] to, byte[] from, int n, int j) {
        for (int i = 3; i <= n; i++) to[j++] = (byte) (from[i] + (from[i - 3] << 2) ^ 0x55);
    }

    static void stencil(double[] to, double[] from, int n) {
        for (int i = 1; i < n; i++) to[i] = (from[i - 1] + from[i] * 2 + from[i + 1]) / 3;
    }

    static void fixedElement(double[] to, double[] from, int n, int k) {
        for (int i = 5; i < n; i++) to[i] -= from[k] * from[i];
    }

    static void rounding(float[] x, double[] y, int n) {
        for (int i = 0; i < n; i++) {
            y[i] = Math.floor(x[i]) + Math.sqrt(Math.abs(y[i])) - Math.min(Math.rint(y[i]), Math.ceil(-y[i]));
            x[i] = Math.max((float) y[i], -x[i]) / 7;
        }
    }

    static void casts(int[] a, float[] x, double[] y, short[] s, int n) {
        for (int i = 0; i < n; i++) {
            s[i] = (short) ((int) x[i] + (int) y[i] + (byte) a[i] + (char) a[i]);
            x[i] = a[i];
            y[i] = s[i];
        }
    }

    static void narrow(char[] c, short[] s, byte[] b, int n) {
        for (int i = 0; i < n; i++) {
            c[i] = (char) (s[i] * 7 - (b[i] >> 2) + i);
            b[i] = (byte) -c[i];
        }
    }

    static void highBits(char[] c, byte[] b, long[] l, int n, int distance) {
        for (int i = 0; i < n; i++) {
            b[i] = (byte) ((b[i] & 0xff) + c[i] >>> distance);
            l[i] = (l[i] >> distance) - c[i] + (l[i] << 40) + i;
        }
    }

    static void choices(int[] a, long[] l, float[] x, boolean[] flags, int n) {
        for (int i = 0; i < n; i++) {
            int value = a[i];
            long wide = l[i];
            a[i] = (value & 4) != 0 ? value * 3 : value;
            l[i] = (value & 24) < 16 ? wide : -wide;
            flags[i] ^= x[i] <= value;
        }
    }

    static long totals(int[] a, byte[] b, int n) {
        int sum = 7, product = 3, least = n, bits = -1, any = 0, ones = 0;
        for (int i = 0; i < n; i++) {
            sum = sum + a[i] - b[i];
            product *= a[i] | 1;
            least = Math.min(least, a[i]);
            bits &= a[i] | 0xff0;
            any ^= b[i];
            ones += Integer.bitCount(a[i]) + (a[i] < b[i] ? 1 : 0);
        }
        return Arrays.hashCode(new int[] {sum, product, least, bits, any, ones});
    }

    static long wideTotals(int[] a, long[] l, double[] y, int n) {
        long sum = 1, most = Long.MIN_VALUE, odd = 1;
        double least = 0;
        for (int i = 0; i < n; i++, odd += 2) {
            sum += a[i] + odd;
            most = Math.max(most, Math.abs(l[i]));
            least = Math.min(least, y[i]);
        }
        return sum * 31 + most + odd + Double.hashCode(least);
    }

    static int nearOverflow(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) sum += i >> 2;
        for (int i = ~from; i > ~to; i--) sum ^= i * 3;
        return sum;
    }

    static void runningSum(int[] a, int n) {
        for (int i = 1; i < n; i++) a[i] += a[i - 1];
    }

    static double floatSum(double[] y, int n) {
        double sum = 0;
        for (int i = 0; i < n; i++) sum += y[i];
        return sum;
    }

    static int polynomial(byte[] b, int n) {
        int hash = 0;
        for (int i = 0; i < n; i++) hash = 31 * hash + b[i];
        return hash;
    }

    static void columns(int[] to, int[] from, int n, int stride) {
        for (int i = 0; i < n / 3; i++) to[2 * i + 1] = from[i * stride];
    }

    static void divide(int[] a, int n, int divisor) {
        for (int i = 0; i < n; i++) a[i] /= divisor;
    }

    static int search(int[] a, int n, int below) {
        int i = 0;
        for (; i != n; i++) {
            if (a[i] < below) break;
            a[i] ^= 1;
        }
        return i;
    }

    static void histogram(byte[] b, int[] counts, int n) {
        for (int i = 0; i < n; i++) counts[b[i] & 63]++;
    }

    static int total, position;

    static void inFields(int[] a, byte[] b, int n) {
        for (int i = 0; i < n; i++) {
            total += a[i];
            b[position++] = (byte) a[i];
        }
    }

    static void fill(Random random) {
        double[] extremes = {Double.NaN, -0.0, 0, 1e300, -1e20, 2.5, -3.5, Double.NEGATIVE_INFINITY, 1e-320, 3e9};
        ints = random.ints(SIZE).toArray();
        ints[random.nextInt(SIZE)] = Integer.MIN_VALUE;
        otherInts = random.ints(SIZE).toArray();
        longs = random.longs(SIZE).toArray();
        doubles = random.doubles(SIZE, -1e5, 1e5).toArray();
        otherDoubles = random.doubles(SIZE).toArray();
        for (double extreme : extremes) doubles[random.nextInt(SIZE)] = extreme;
        floats = new float[SIZE];
        bytes = new byte[SIZE];
        otherBytes = new byte[SIZE];
        shorts = new short[SIZE];
        chars = new char[SIZE];
        booleans = new boolean[SIZE];
        for (int i = 0; i < SIZE; i++) {
            floats[i] = (float) doubles[SIZE - 1 - i];
            bytes[i] = (byte) ints[i];
            otherBytes[i] = (byte) otherInts[i];
            shorts[i] = (short) longs[i];
            chars[i] = (char) (longs[i] >> 20);
            booleans[i] = longs[i] < 0;
        }
    }

    static long round(int n, int shift, boolean isShared) {
        add(ints, isShared ? ints : otherInts, n, shift);
        downwards(ints, isShared ? ints : otherInts, n, shift);
        twoCounters(bytes, isShared ? bytes : otherBytes, n, shift * 2);
        long h = totals(ints, bytes, n) + wideTotals(ints, longs, doubles, n) + polynomial(bytes, n);
        h = h * 31 + nearOverflow(Integer.MAX_VALUE - n, Integer.MAX_VALUE) + Double.hashCode(floatSum(otherDoubles, n));
        h = h * 31 + nearOverflow(Integer.MIN_VALUE, Integer.MIN_VALUE + n);
        stencil(otherDoubles, isShared ? otherDoubles : doubles, n);
        fixedElement(otherDoubles, isShared ? otherDoubles : doubles, n, shift * 9);
        choices(ints, longs, floats, booleans, n);
        rounding(floats, doubles, n);
        h = h * 31 + Arrays.hashCode(floats) + Arrays.hashCode(doubles) + Arrays.hashCode(bytes);
        casts(ints, floats, doubles, shorts, n);
        narrow(chars, shorts, bytes, n);
        highBits(chars, bytes, longs, n, shift * 7);
        runningSum(otherInts, n);
        columns(otherInts, ints, n, shift % 4);
        h = h * 31 + search(otherInts, n, -2_100_000_000);
        histogram(bytes, otherInts, n);
        position = shift;
        inFields(ints, bytes, n);
        h = h * 31 + total + position;
        divide(ints, n, shift - 2 | 1);
        Object[] all = {ints, otherInts, longs, floats, doubles, otherDoubles, bytes, shorts, chars, booleans};
        return h * 31 + Arrays.deepHashCode(all);
    }

    public static void main(String[] args) {
        Random random = new Random(5);
        for (int shift = 0; shift < 10; shift++) {
            long h = 0;
            for (int n = 80; n >= 0; n -= 1 + shift % 3) {
                if (n % 4 == 0) fill(random);
                h = h * 31 + round(n, shift, n % 2 == shift % 2);
            }
            System.out.println(h);
        }
        // The elements before the one that throws must have been stored, and no others.
        try {
            add(ints, otherInts, 90, 23);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " " + Arrays.hashCode(ints));
        }
        int[] counts = new int[60];
        try {
            histogram(otherBytes, counts, SIZE);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage() + " " + Arrays.hashCode(counts));
        }
    }
}
