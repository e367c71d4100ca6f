// All mappings of a file, and reads and writes of it, are the same bytes.
import static java.nio.channels.FileChannel.MapMode.*;
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.Arrays;
import java.util.zip.CRC32;

public class MappedFiles {
    public static void main(String[] args) throws Exception {
        Path path = Path.of("mapped");
        try (var one = FileChannel.open(path, CREATE, READ, WRITE); var other = FileChannel.open(path, READ, WRITE)) {
            MappedByteBuffer writer = one.map(READ_WRITE, 0, 20_000);
            MappedByteBuffer reader = other.map(READ_ONLY, 4099, 10_000);
            ByteBuffer own = other.map(PRIVATE, 0, 8192).put(4099, (byte) 9);
            writer.putInt(4099, 42).putLong(8190, -2).put(5000, "across".getBytes());
            System.out.println(reader.getInt(0) + " " + reader.getLong(8190 - 4099) + " " + own.get(4099));

            ByteBuffer read = ByteBuffer.allocate(6);
            other.read(read, 5000);
            other.write(ByteBuffer.wrap(new byte[] {7}), 6000);
            System.out.println(new String(read.array()) + " " + writer.get(6000) + " " + reader.get(6000 - 4099));
            one.write(reader.slice(5000 - 4099, 6), 0);
            System.out.println((char) writer.get(5) + " " + writer.force().load().isLoaded());

            VarHandle ints = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
            for (int i = 0; i < 1000; i++) ints.getAndAdd(writer, 12_000, i);
            System.out.println(ints.compareAndSet(writer, 12_000, 499_500, 1) + " " + reader.get(12_000 - 4099));

            var sum = new CRC32();
            sum.update(reader);
            System.out.println(sum.getValue());

            try (Arena arena = Arena.ofConfined()) {
                MemorySegment segment = one.map(READ_WRITE, 16_384, 16, arena).fill((byte) 3);
                System.out.println(segment.address() % 4096 + " " + Arrays.toString(segment.toArray(ValueLayout.JAVA_INT)));
            }
            System.out.println(Files.readAllBytes(path)[16_399]);

            one.truncate(100);
            try {
                writer.get(12_000, new byte[4000]);
                // The error may come a little later.
                for (int i = 0; i < 100; i++) Thread.sleep(1);
            } catch (InternalError e) {
                System.out.println("the end has been cut off");
            }
            one.write(ByteBuffer.wrap(new byte[] {8}), 12_000);
            System.out.println(writer.get(12_000));
        }
    }
}
