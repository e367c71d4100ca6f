// The library methods that a VM replaces with instructions, on their edge values.
import java.math.*;
import java.util.Arrays;

public class MathFunctions {
    static double[] reals(double x) {
        return new double[] {
            Math.sqrt(x), Math.abs(x), Math.floor(x), Math.ceil(x), Math.rint(x), Math.round(x), Math.min(x, 0.0),
            Math.max(x, -0.0), Math.max((float) x, 0f), Math.copySign(2, x == x ? x : 1), Math.signum(x),
            Math.pow(x, 2), StrictMath.sin(x), StrictMath.log(x), StrictMath.exp(x)
        };
    }

    static long[] integers(long l) {
        int i = (int) l;
        return new long[] {
            Integer.bitCount(i), Long.bitCount(l), Integer.numberOfLeadingZeros(i), Long.numberOfLeadingZeros(l),
            Integer.numberOfTrailingZeros(i), Long.numberOfTrailingZeros(l), Integer.reverseBytes(i),
            Long.rotateLeft(l, 65), Math.abs(i), Math.abs(l), Math.min(i, 1), Math.floorMod(l, -7),
            Math.multiplyHigh(l, l - 3), Math.unsignedMultiplyHigh(l, l), Long.divideUnsigned(l, 3),
            Integer.compareUnsigned(i, 1), Float.floatToIntBits(Float.intBitsToFloat(i))
        };
    }

    public static void main(String[] args) {
        for (int round = 0; round < 10; round++) {
            for (double x : new double[] {0, -0.0, 2.5, -0.5, 3.5, Double.NEGATIVE_INFINITY, Double.NaN}) {
                double[] row = reals(x);
                if (round % 9 == 0) System.out.println(Arrays.toString(row));
            }
            for (long l : new long[] {0, 1, -1, Integer.MIN_VALUE, Long.MIN_VALUE, 0x1234_5678_9abc_def0L}) {
                long[] row = integers(l);
                if (round % 9 == 0) System.out.println(Arrays.toString(row));
            }
        }
        System.out.println(BigInteger.valueOf(3).pow(200).modPow(BigInteger.TEN, BigInteger.TEN.pow(40).add(BigInteger.ONE)));
        System.out.println(BigDecimal.TWO.sqrt(new MathContext(40)));
    }
}
