// Fields of every type, static and not, with the dup forms that compound assignments need.
public class FieldAccess {
    static class Base implements Cloneable {
        byte b; long l; char c; Object o; int hidden = 1;

        Base copy() throws CloneNotSupportedException { return (Base) clone(); }
    }

    static class Derived extends Base { boolean z; short s; volatile double d; float f; int hidden = 2; }

    static boolean z; static byte b; static char c; static short s; static int i;
    static volatile long l; static float f; static double d; static Object o;

    static long instance(Derived x, int[] ints, long[] longs) {
        x.z ^= true;
        x.o = x.z ? ints : null;
        ((Base) x).hidden += x.hidden++;
        return (x.b += 77) + (x.c -= 999) + (x.s += 9999) + (x.l += 1L << 33) + x.l++ + (long) (x.d -= 1.5)
                + (long) (x.f += 0.25f) + ints[0]++ + (ints[1] -= 3) + longs[0]-- + (longs[1] <<= 1);
    }

    static long statics() {
        z = !z;
        o = z ? "on" : null;
        return (b -= 77) + (c += 999) + (s -= 9999) + (i += 1 << 28) + l-- + (long) (f += 1.5f) + (long) d++;
    }

    public static void main(String[] args) throws CloneNotSupportedException {
        var x = new Derived();
        int[] ints = new int[2];
        long[] longs = {0, 3};
        for (int round = 0; round <= 200; round++) {
            x = (Derived) x.copy();
            long first = instance(x, ints, longs), second = statics();
            if (round % 25 == 0) {
                long[] row = {first, second, x.b, x.c, x.s, x.l, ((Base) x).hidden, x.o == ints ? 1 : 0, b, c, s};
                System.out.println(java.util.Arrays.toString(row));
                System.out.println(o);
            }
        }
    }
}
