// The rows for arithmetic, bits and boxes, on edge values and seeded random ones.
import java.util.Objects;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

public class NumberRows {
    static final Random random = new Random(4);
    static final long[] LONGS = LongStream.concat(
            LongStream.of(0, 1, -1, 2, 31, 32, 64, 127, 128, -128, -129, 0xffff, Integer.MAX_VALUE, Integer.MIN_VALUE,
                    1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE),
            LongStream.generate(() -> random.nextLong() >> random.nextInt(64)).limit(12)).toArray();
    static final double[] DOUBLES = DoubleStream.concat(
            DoubleStream.of(0, -0.0, 1, -1, 2, 0.5, -0.5, 1.5, 2.5, Double.NaN, Double.POSITIVE_INFINITY,
                    Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, Float.MIN_VALUE, 0x1p52 - 0.5),
            DoubleStream.generate(() -> random.nextGaussian() * 20).limit(12)).toArray();

    /** The first round has the operation compiled, so that the second sees every value in compiled code. */
    static void longs(String name, LongBinaryOperator operation) {
        long sum = 0;
        for (int round = 0; round < 2; round++) {
            for (long a : LONGS) {
                for (long b : LONGS) {
                    try {
                        sum = sum * 1_000_003 + operation.applyAsLong(a, b);
                    } catch (ArithmeticException | IndexOutOfBoundsException e) {
                        sum = sum * 1_000_003 + e.toString().hashCode();
                    }
                    sum ^= sum >>> 29;
                }
            }
        }
        System.out.println(name + " " + sum);
    }

    static void doubles(String name, DoubleBinaryOperator operation) {
        long sum = 0;
        for (int round = 0; round < 2; round++) {
            for (double a : DOUBLES) {
                for (double b : DOUBLES) {
                    sum = sum * 1_000_003 + Double.doubleToLongBits(operation.applyAsDouble(a, b));
                    sum ^= sum >>> 29;
                }
            }
        }
        System.out.println(name + " " + sum);
    }

    /** These may differ from StrictMath's in the last places. */
    static void nearly(String name, DoubleBinaryOperator operation, DoubleBinaryOperator strict) {
        doubles(name, (a, b) -> {
            double actual = operation.applyAsDouble(a, b), expected = strict.applyAsDouble(a, b);
            return Math.abs(actual - expected) <= 3 * Math.ulp(expected) ? expected : actual;
        });
    }

    static void arithmetic() {
        doubles("sqrt", (a, b) -> Math.sqrt(a));
        doubles("strict sqrt", (a, b) -> StrictMath.sqrt(a));
        doubles("floor", (a, b) -> Math.floor(a));
        doubles("ceil", (a, b) -> Math.ceil(a));
        doubles("rint", (a, b) -> Math.rint(a));
        doubles("abs double", (a, b) -> Math.abs(a));
        doubles("abs float", (a, b) -> Math.abs((float) a));
        doubles("min double", (a, b) -> Math.min(a, b));
        doubles("max double", (a, b) -> Math.max(a, b));
        doubles("min float", (a, b) -> Math.min((float) a, (float) b));
        doubles("max float", (a, b) -> Math.max((float) a, (float) b));
        doubles("fma double", (a, b) -> Math.fma(a, b, -(a * b)));
        doubles("fma float", (a, b) -> Math.fma((float) a, (float) b, -(float) (a * b)));
        doubles("remainder double", (a, b) -> a % b);
        doubles("remainder float", (a, b) -> (float) a % (float) b);
        doubles("remainder by a constant", (a, b) -> a * b % 360);
        // These straddle the limits of the quick way: the size of the quotient, and that of the divisor.
        doubles("remainder of a multiple", (a, b) -> Math.nextAfter(b * (random.nextLong() >> random.nextInt(64)), a) % b);
        doubles("remainder at any scale", (a, b) -> {
            int scale = random.nextBoolean() ? -1030 + random.nextInt(70) : 965 + random.nextInt(60);
            return Math.scalb(a, scale + random.nextInt(56)) % Math.scalb(b, scale);
        });
        nearly("sin", (a, b) -> Math.sin(a), (a, b) -> StrictMath.sin(a));
        nearly("cos", (a, b) -> Math.cos(a), (a, b) -> StrictMath.cos(a));
        nearly("tan", (a, b) -> Math.tan(a), (a, b) -> StrictMath.tan(a));
        nearly("tanh", (a, b) -> Math.tanh(a), (a, b) -> StrictMath.tanh(a));
        nearly("exp", (a, b) -> Math.exp(a), (a, b) -> StrictMath.exp(a));
        nearly("log", (a, b) -> Math.log(a), (a, b) -> StrictMath.log(a));
        nearly("log10", (a, b) -> Math.log10(a), (a, b) -> StrictMath.log10(a));
        nearly("cbrt", (a, b) -> Math.cbrt(a), (a, b) -> StrictMath.cbrt(a));
        nearly("pow", (a, b) -> Math.pow(a, b), StrictMath::pow);
        doubles("square", (a, b) -> Math.pow(a, 2));
        longs("abs int", (a, b) -> Math.abs((int) a));
        longs("abs long", (a, b) -> Math.abs(a));
        longs("min int", (a, b) -> Math.min((int) a, (int) b));
        longs("max int", (a, b) -> Math.max((int) a, (int) b));
        longs("min long", (a, b) -> Math.min(a, b));
        longs("max long", (a, b) -> Math.max(a, b));
        longs("compare int", (a, b) -> Integer.compareUnsigned((int) a, (int) b));
        // An exception can cost a site its intrinsic, so each of these comes first without any.
        longs("divide int", (a, b) -> (int) b == 0 ? 0 : Integer.divideUnsigned((int) a, (int) b));
        longs("divide long", (a, b) -> b == 0 ? 0 : Long.divideUnsigned(a, b));
        longs("remainder int", (a, b) -> (int) b == 0 ? 0 : Integer.remainderUnsigned((int) a, (int) b));
        longs("remainder long", (a, b) -> b == 0 ? 0 : Long.remainderUnsigned(a, b));
        longs("index", (a, b) -> Objects.checkIndex((int) a & 127, 128 + ((int) b >>> 2)));
        longs("divide int by zero", (a, b) -> Integer.divideUnsigned((int) a, (int) b));
        longs("divide long by zero", (a, b) -> Long.divideUnsigned(a, b));
        longs("remainder int by zero", (a, b) -> Integer.remainderUnsigned((int) a, (int) b));
        longs("remainder long by zero", (a, b) -> Long.remainderUnsigned(a, b));
        longs("scale", (a, b) -> Math.multiplyExact(a >> 3, 7L) + Math.multiplyExact(2L, b >> 2));
        longs("scale too far", (a, b) -> Math.multiplyExact(a >> 1, 3L));
        longs("long index", (a, b) -> Objects.checkIndex(a >>> 2, (1L << 62) + (b >>> 2)));
        longs("bad long index", (a, b) -> Objects.checkIndex(a, b));
        longs("bad index", (a, b) -> Objects.checkIndex((int) a, (int) b));
    }

    static void bits() {
        longs("count int", (a, b) -> Integer.bitCount((int) a));
        longs("count long", (a, b) -> Long.bitCount(a));
        longs("leading int", (a, b) -> Integer.numberOfLeadingZeros((int) a));
        longs("leading long", (a, b) -> Long.numberOfLeadingZeros(a));
        longs("trailing int", (a, b) -> Integer.numberOfTrailingZeros((int) a));
        longs("trailing long", (a, b) -> Long.numberOfTrailingZeros(a));
        longs("reverse short", (a, b) -> Short.reverseBytes((short) (a * b + a)));
        longs("reverse char", (a, b) -> Character.reverseBytes((char) (a * b + a)));
        longs("reverse int", (a, b) -> Integer.reverseBytes((int) (a * b)));
        longs("reverse long", (a, b) -> Long.reverseBytes(a * b));
        longs("high", (a, b) -> Math.multiplyHigh(a, b));
        longs("unsigned high", (a, b) -> Math.unsignedMultiplyHigh(a, b));
        longs("left int", (a, b) -> Integer.rotateLeft((int) a, (int) b));
        longs("left long", (a, b) -> Long.rotateLeft(a, (int) b));
        longs("right int", (a, b) -> Integer.rotateRight((int) a, (int) b));
        longs("right long", (a, b) -> Long.rotateRight(a, (int) b));
        longs("float bits", (a, b) -> Float.floatToRawIntBits(Float.intBitsToFloat((int) a)));
        longs("double bits", (a, b) -> Double.doubleToRawLongBits(Double.longBitsToDouble(a)));
        longs("bits of a float", (a, b) -> Float.floatToRawIntBits(a));
        longs("bits of a double", (a, b) -> Double.doubleToRawLongBits(a));
    }

    static Object kept;

    /** Sees a box's value, and whether it is the cached one. */
    static long inspect(Object box, Object again) {
        kept = box;
        return 2L * box.hashCode() + (box == again ? 1 : 0);
    }

    static void boxes() {
        longs("Byte", (a, b) -> inspect((byte) a, (byte) b));
        longs("Character", (a, b) -> inspect((char) a, (char) b));
        longs("Short", (a, b) -> inspect((short) a, (short) b));
        longs("Integer", (a, b) -> inspect((int) a, (int) b));
        longs("Long", (a, b) -> inspect(a, b));
        longs("Float", (a, b) -> inspect((float) a, (float) b));
        longs("Double", (a, b) -> inspect((double) a, (double) b));
        longs("constants", (a, b) -> inspect(127, (int) a) + 3 * inspect(128, (int) a) + 5 * inspect(-128L, b));
        longs("unboxed", (a, b) -> Byte.valueOf((byte) a) + Short.valueOf((short) b) * Character.valueOf((char) a)
                + (long) (float) Float.valueOf(b));
    }

    public static void main(String[] args) {
        arithmetic();
        bits();
        boxes();
    }
}
