// Mapped files, gathering and scattering, transfers, and the file systems that are built on channels.
import static java.nio.file.StandardOpenOption.*;

import java.lang.foreign.Arena;
import java.net.URI;
import java.nio.*;
import java.nio.channels.*;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.*;
import java.util.*;

public class FileChannels {
    public static void main(String[] args) throws Exception {
        Path file = Path.of("data");
        try (var channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            channel.write(new ByteBuffer[] {ByteBuffer.wrap("abc".getBytes()), ByteBuffer.wrap("defgh".getBytes())});
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(9)};
            System.out.println(List.of(channel.position(0).read(parts), parts[1].position(), channel.read(parts)));

            // A mapping and the file's own reads and writes see each other. A private one keeps its stores.
            MappedByteBuffer shared = channel.map(MapMode.READ_WRITE, 2, 4);
            shared.put(0, (byte) 'C');
            shared.force();
            shared.put(1, (byte) 'D');
            channel.map(MapMode.PRIVATE, 0, 4).put(0, (byte) '?');
            channel.write(ByteBuffer.wrap("E".getBytes()), 4);
            System.out.println(Files.readString(file) + (char) shared.get(2));
            try (var arena = Arena.ofConfined()) {
                channel.map(MapMode.READ_WRITE, 6, 4, arena).fill((byte) 'z');
            }
            try (var other = FileChannel.open(Path.of("other"), CREATE, WRITE)) {
                System.out.println(List.of(channel.transferTo(1, 8, other), Files.readString(Path.of("other"))));
            }
            Thread.currentThread().interrupt();
            channel.read(ByteBuffer.allocate(1));
        } catch (ClosedByInterruptException e) {
            System.out.println(List.of(e, Thread.interrupted()));
        }
        try (var channel = AsynchronousFileChannel.open(file)) {
            System.out.println(channel.read(ByteBuffer.allocate(4), 7).get());
        }
        try (var zip = FileSystems.newFileSystem(Path.of("a.zip"), Map.of("create", "true"))) {
            Files.copy(file, zip.getPath("inside"));
        }
        try (var zip = FileSystems.newFileSystem(Path.of("a.zip"))) {
            System.out.println(Files.readString(zip.getPath("inside")));
        }
        System.out.println(Files.readAllBytes(Path.of(URI.create("jrt:/java.base/java/lang/Object.class"))).length);
    }
}
