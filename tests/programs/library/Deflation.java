// Deflater and Inflater with every level, strategy and flush. Only what all zlib builds agree on is printed.
// modes: -stress -optimizing-hot (the work is in natives)
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class Deflation {
    static final byte[] TEXT = "the water rises and falls back ".repeat(2500).getBytes();
    static final byte[] NOISE = new byte[200_000];
    static final HexFormat HEX = HexFormat.of();

    /** Until the deflater has no more to give for now. */
    static void drain(Deflater deflater, int room, int flush, ByteArrayOutputStream out) {
        byte[] buffer = new byte[room];
        int count;
        do {
            out.write(buffer, 0, count = deflater.deflate(buffer, 0, room, flush));
        } while (count == room || !deflater.needsInput());
    }

    static byte[] finish(Deflater deflater, int room, ByteArrayOutputStream out) {
        deflater.finish();
        while (!deflater.finished()) drain(deflater, room, Deflater.NO_FLUSH, out);
        return out.toByteArray();
    }

    static byte[] pack(Deflater deflater, byte[] input) {
        deflater.setInput(input);
        return finish(deflater, 300_000, new ByteArrayOutputStream());
    }

    static byte[] unpack(byte[] packed, boolean isRaw, byte[] dictionary) throws DataFormatException {
        try (var inflater = new Inflater(isRaw)) {
            byte[] buffer = new byte[400_000];
            if (isRaw && dictionary != null) inflater.setDictionary(dictionary);
            inflater.setInput(packed);
            int count = inflater.inflate(buffer);
            if (inflater.needsDictionary()) {
                inflater.setDictionary(dictionary);
                count = inflater.inflate(buffer);
            }
            return Arrays.copyOf(buffer, count);
        }
    }

    static void levelsAndStrategies() throws Exception {
        for (int strategy = 0; strategy <= 2; strategy++) {
            for (int level = -1; level <= 9; level++) {
                try (var deflater = new Deflater(level)) {
                    deflater.setStrategy(strategy);
                    byte[] noise = pack(deflater, NOISE);
                    int checksum = deflater.getAdler();
                    deflater.reset();
                    byte[] text = pack(deflater, TEXT);
                    deflater.reset();
                    System.out.println(List.of(strategy, level, checksum, HEX.formatHex(pack(deflater, new byte[0])),
                            noise.length < NOISE.length * 1.001, 10 * text.length / TEXT.length,
                            Arrays.equals(unpack(noise, false, null), NOISE), Arrays.equals(unpack(text, false, null), TEXT)));
                }
            }
        }
    }

    /** Each part's size shows which settings it had. */
    static void changesInMidStream(boolean isRaw, int room) throws Exception {
        try (var deflater = new Deflater(9, isRaw)) {
            var out = new ByteArrayOutputStream();
            var tenths = new ArrayList<Integer>();
            deflater.setDictionary(TEXT, 0, 62);
            int[][] settings = {{9, 0}, {0, 0}, {6, 2}, {1, 2}, {1, 0}};
            for (int[] setting : settings) {
                deflater.setLevel(setting[0]);
                deflater.setStrategy(setting[1]);
                drain(deflater, 100, Deflater.NO_FLUSH, out);
                int before = out.size();
                deflater.setInput(TEXT);
                drain(deflater, room, Deflater.SYNC_FLUSH, out);
                tenths.add(10 * (out.size() - before) / TEXT.length);
            }
            // Input that is there at a change is still compressed the old way.
            deflater.setInput(TEXT, 0, 3100);
            deflater.setLevel(0);
            int before = out.size();
            drain(deflater, 1, Deflater.NO_FLUSH, out);
            byte[] packed = finish(deflater, 1, out);
            byte[] unpacked = unpack(packed, isRaw, Arrays.copyOf(TEXT, 62));
            System.out.println(List.of(tenths, packed.length - before < 300, unpacked.length, Arrays.hashCode(unpacked),
                    deflater.getAdler(), deflater.getBytesRead(), deflater.getBytesWritten() == packed.length));
        }
    }

    static void flushes() throws Exception {
        try (var deflater = new Deflater(6, true)) {
            var first = new ByteArrayOutputStream();
            deflater.setInput(TEXT);
            drain(deflater, 64, Deflater.FULL_FLUSH, first);
            byte[] packed = first.toByteArray();
            System.out.println(unpack(packed, true, null).length + " " + HEX.formatHex(packed, packed.length - 4, packed.length));
            deflater.setLevel(1);
            var second = new ByteArrayOutputStream();
            drain(deflater, 64, Deflater.NO_FLUSH, second);
            deflater.setInput(ByteBuffer.allocateDirect(TEXT.length).put(TEXT).flip());
            System.out.println("after a full flush " + Arrays.equals(unpack(finish(deflater, 7, second), true, null), TEXT));
        }
    }

    static void misuse() {
        try (var deflater = new Deflater(); var inflater = new Inflater()) {
            deflater.setDictionary(TEXT);
            System.out.println(List.of(deflater.getAdler(), deflater.deflate(new byte[0]), deflater.deflate(new byte[3])));
            List<Runnable> mistakes = List.of(() -> deflater.setDictionary(TEXT), () -> inflater.setDictionary(TEXT), () -> new Deflater(10));
            for (Runnable mistake : mistakes) {
                try {
                    mistake.run();
                } catch (IllegalArgumentException e) {
                    System.out.println(e);
                }
            }
        }
    }

    /** The outcomes of flipping each bit of a stream, and of cutting it short. */
    static void damage() {
        byte[] sound = HEX.parseHex("789c2bc94855284f2c492d5228ca2c4e2d5648cc4b51484bccc92956484a4cce562819781a00dde31c9d");
        var outcomes = new TreeMap<String, Integer>();
        for (int bit = 0; bit < 9 * sound.length; bit++) {
            byte[] bytes = Arrays.copyOf(sound, Math.min(sound.length, 9 * sound.length - bit));
            if (bit / 8 < bytes.length) bytes[bit / 8] ^= (byte) (1 << bit % 8);
            try (var inflater = new Inflater()) {
                String outcome;
                try {
                    inflater.setInput(bytes);
                    inflater.inflate(new byte[2000]);
                    outcome = List.of(inflater.finished(), inflater.needsInput(), inflater.needsDictionary()).toString();
                } catch (DataFormatException e) {
                    outcome = e.getMessage();
                }
                outcomes.merge(outcome, 1 + (int) inflater.getBytesWritten(), Integer::sum);
            }
        }
        System.out.println(outcomes);
    }

    public static void main(String[] args) throws Exception {
        new Random(7).nextBytes(NOISE);
        levelsAndStrategies();
        changesInMidStream(false, 100_000);
        changesInMidStream(true, 50);
        flushes();
        misuse();
        damage();
    }
}
