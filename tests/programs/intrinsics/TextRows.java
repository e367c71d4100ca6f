// The rows for the inner loops of String and BigInteger, at every short length, on seeded random values.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

public class TextRows {
    static final Random random = new Random(4);
    static final String[] ALPHABETS = {"ab", "ab\0\177\200\377", "ab\377\u0100\u6100\u8000\uffff"};

    static void lengths(String name, IntUnaryOperator operation) {
        long sum = 0;
        for (int round = 0; round < 6; round++) {
            for (int length = 0; length < 70; length++) {
                sum = sum * 1_000_003 + operation.applyAsInt(length);
                sum ^= sum >>> 29;
            }
        }
        System.out.println(name + " " + sum);
    }

    static String alphabet;

    static char letter() {
        return alphabet.charAt(random.nextInt(alphabet.length()));
    }

    /** Mostly two letters, so that the others come late, and patterns nearly match. */
    static String text(int length) {
        char[] text = new char[length];
        for (int i = 0; i < length; i++) text[i] = random.nextInt(12) == 0 ? letter() : random.nextBoolean() ? 'a' : 'b';
        return new String(text);
    }

    static void texts(String name, ToIntFunction<String> operation) {
        for (String letters : ALPHABETS) {
            alphabet = letters;
            lengths(name, length -> operation.applyAsInt(text(length)));
        }
    }

    static String similar(String text) {
        StringBuilder other = new StringBuilder(text);
        if (!text.isEmpty()) other.setCharAt(random.nextInt(text.length()), letter());
        if (random.nextInt(4) == 0) other.setLength(random.nextInt(text.length() + 3));
        return other.toString();
    }

    static int place(String text) {
        return random.nextInt(10) == 0 ? Integer.MAX_VALUE : random.nextInt(text.length() + 4) - 2;
    }

    static void strings() {
        texts("hash", String::hashCode);
        texts("equals", text -> text.equals(similar(text)) ? 1 : 0);
        texts("compare", text -> text.compareTo(similar(text)));
        texts("index of a char", text -> text.indexOf(letter()) * 100 + text.indexOf(letter(), place(text)));
        texts("index of no char", text -> text.indexOf(-1) + text.indexOf(0x161) + text.indexOf(0x10061));
        texts("index in a range", text -> text.indexOf(letter(), 0, random.nextInt(text.length() + 1)));
        texts("index of a text", text -> text.indexOf(text(random.nextInt(7)), place(text)));
        texts("index of a part", text -> text.indexOf(similar(text.substring(text.length() / 3))));
        texts("index in a builder", text -> new StringBuilder(text).delete(text.length() / 2, 99).indexOf(text(3)));
        texts("index of a long text", text -> ("c" + text.repeat(9)).indexOf(text.repeat(8)));
        texts("inflate", text -> {
            char[] chars = "-".repeat(100).toCharArray();
            text.getChars(text.length() / 5, text.length(), chars, random.nextInt(20));
            return Arrays.hashCode(chars) + new StringBuilder("\u0100").append(text).insert(1, text).toString().hashCode();
        });
        texts("compress", text -> ("\u0100" + text).substring(1).hashCode() + String.valueOf(text.toCharArray()).hashCode());
        texts("positives", text -> Arrays.hashCode(text.getBytes(UTF_8)) + new String(text.getBytes(ISO_8859_1), UTF_8).hashCode());
        texts("encode", text -> US_ASCII.encode(CharBuffer.wrap(text.toCharArray())).hashCode());
    }

    /** Digits that are all ones carry the most. */
    static BigInteger number(int digits) {
        BigInteger ones = BigInteger.ONE.shiftLeft(32 * digits).subtract(BigInteger.ONE);
        return random.nextInt(4) == 0 ? ones : new BigInteger(32 * digits, random);
    }

    public static void main(String[] args) {
        strings();
        lengths("multiply", length -> number(length).multiply(number(random.nextInt(12))).hashCode());
        lengths("multiply by more", length -> number(random.nextInt(12)).multiply(number(length)).hashCode());
        lengths("square", length -> number(length).pow(2).hashCode());
        lengths("power", length -> number(3).modPow(BigInteger.TEN, number(length / 4 + 1).setBit(0)).hashCode());
    }
}
