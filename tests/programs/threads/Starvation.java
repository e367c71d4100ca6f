// A thread whose work is not bytecode lets a sleeper wake. Each limit is at least a hundred times the sleep's worth.
// modes: -stress -optimizing (the work is in natives)
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.*;

public class Starvation {
    interface Work { void run() throws Exception; }

    static volatile Object kept;

    static void beside(String name, int limit, Work work) throws Exception {
        var hasWoken = new AtomicBoolean();
        Thread sleeper = Thread.ofPlatform().start(() -> {
            java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
            hasWoken.set(true);
        });
        for (int round = 0; round < limit && !hasWoken.get(); round++) work.run();
        System.out.println(name + ": " + (hasWoken.get() ? "the sleeper woke" : "the sleeper starved"));
        sleeper.join();
    }

    public static void main(String[] args) throws Exception {
        byte[] from = new byte[4 << 20], to = new byte[5 << 20];
        byte[] noise = new byte[1 << 16];
        new Random(1).nextBytes(noise);
        for (int at = 0; at < from.length; at += noise.length) System.arraycopy(noise, 0, from, at, noise.length);
        ByteBuffer direct = ByteBuffer.allocateDirect(from.length);
        Path file = Files.write(Path.of("large"), from);

        beside("copy", 4000, () -> System.arraycopy(from, 0, to, 0, from.length));
        beside("clone", 2000, () -> kept = from.clone());
        beside("allocate", 4000, () -> kept = new byte[4 << 20]);
        beside("collect", 500, System::gc);
        beside("copy off the heap", 4000, () -> direct.put(0, from));
        beside("checksum", 4000, () -> new CRC32().update(from));
        int[] unsorted = new Random(1).ints(20_000).toArray();
        beside("sort", 4000, () -> Arrays.sort(unsorted.clone()));
        beside("read", 2000, () -> kept = Files.readAllBytes(file));
        try (var gzip = new GZIPOutputStream(OutputStream.nullOutputStream())) {
            beside("gzip", 1000, () -> gzip.write(noise));
        }
        try (var deflater = new Deflater()) {
            beside("deflate", 20, () -> {
                deflater.reset();
                deflater.setInput(from);
                deflater.finish();
                deflater.deflate(to);
                if (!deflater.finished()) throw new AssertionError("one call was enough");
            });
        }
    }
}
