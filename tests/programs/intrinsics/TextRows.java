// The rows for the inner loops of String, Base64 and BigInteger, at every short length, on seeded random values.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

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
        texts("encode Latin-1", text -> ISO_8859_1.encode(CharBuffer.wrap(text.toCharArray())).hashCode());
        texts("compare encodings", text -> text.compareTo(similar(text) + "\u0161") * 3 + (text + "\u0161").compareTo(text));
    }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Sees what is written beyond the result, too. */
    static int decode(Base64.Decoder decoder, byte[] text) {
        byte[] room = new byte[text.length + 20];
        try {
            return decoder.decode(text, room) + Arrays.hashCode(room);
        } catch (IllegalArgumentException e) {
            return e.getMessage().hashCode();
        }
    }

    static void base64(String name, Base64.Encoder encoder, Base64.Decoder decoder) {
        lengths(name, length -> {
            byte[] room = new byte[130];
            byte[] text = Arrays.copyOf(room, encoder.encode(noise(length), room));
            int hash = Arrays.hashCode(room) * 31 + decode(decoder, text);
            byte[] neighbours = "@[`{/:+,-._=\0\177\200\301".getBytes(ISO_8859_1);
            if (length > 0) text[random.nextInt(text.length)] = neighbours[random.nextInt(neighbours.length)];
            return hash * 31 + decode(decoder, text);
        });
    }

    static void encodings() {
        base64("Base64", Base64.getEncoder(), Base64.getDecoder());
        base64("Base64 for URLs", Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder());
        base64("Base64 in lines", Base64.getMimeEncoder(36, new byte[] {'\n'}), Base64.getMimeDecoder());
        byte[] inPlace = Base64.getEncoder().encode(noise(99));
        System.out.println(Base64.getDecoder().decode(inPlace, inPlace) + " " + Arrays.hashCode(inPlace));
        for (Checksum checksum : new Checksum[] {new CRC32(), new Adler32()}) {
            lengths("one byte", length -> {
                checksum.update(random.nextInt() | length * 4);
                checksum.update(-1);
                return (int) checksum.getValue();
            });
        }
    }

    /** Digits that are all ones carry the most. */
    static BigInteger number(int digits) {
        BigInteger ones = BigInteger.ONE.shiftLeft(32 * digits).subtract(BigInteger.ONE);
        return random.nextInt(4) == 0 ? ones : new BigInteger(32 * digits, random);
    }

    public static void main(String[] args) {
        strings();
        encodings();
        lengths("multiply", length -> number(length).multiply(number(random.nextInt(12))).hashCode());
        lengths("multiply by more", length -> number(random.nextInt(12)).multiply(number(length)).hashCode());
        lengths("multiply long ones", length -> number(length).multiply(number(random.nextInt(24))).hashCode());
        lengths("square", length -> number(length).pow(2).hashCode());
        lengths("power", length -> number(3).modPow(BigInteger.TEN, number(length / 4 + 1).setBit(0)).hashCode());
        lengths("power of a large base", length -> {
            BigInteger modulus = number(length / 8 + 1).setBit(0);
            return modulus.subtract(BigInteger.TWO).modPow(BigInteger.valueOf(length), modulus).hashCode();
        });
    }
}
