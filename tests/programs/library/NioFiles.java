// java.nio.file: channels, attributes, walking, and the exception of each failure.
import static java.nio.file.StandardOpenOption.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;
import java.util.concurrent.Callable;

public class NioFiles {
    static void show(Callable<Object> action) throws Exception {
        try {
            System.out.println(action.call());
        } catch (IOException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Path root = Path.of("nio"), file = Files.createDirectories(root.resolve("a/b")).resolve("text");
        Files.writeString(Files.write(file, List.of("one", "två")), "three", APPEND);
        show(() -> Files.readAllLines(file));
        Path copy = Files.move(Files.copy(file, root.resolve("copy")), root.resolve("a/moved"));
        try (var channel = FileChannel.open(copy, READ, WRITE)) {
            channel.write(ByteBuffer.wrap(new byte[] {'O', 'N'}), 0);
            channel.position(4).truncate(7).force(true);
            show(() -> List.of(channel.read(ByteBuffer.allocateDirect(9)), channel.position(), channel.size()));
            show(() -> channel.map(FileChannel.MapMode.READ_ONLY, 0, 3).get(1));
        }
        show(() -> Files.getLastModifiedTime(Files.setLastModifiedTime(copy, FileTime.fromMillis(86_400_000))));
        show(() -> List.of(Files.mismatch(file, copy), Files.size(file), Files.isDirectory(root),
                Files.isSameFile(file, file.toRealPath())));
        show(() -> Files.readString(root.resolve("absent")));
        show(() -> Files.createFile(file));
        show(() -> Files.deleteIfExists(root));
        show(() -> Files.list(file));
        try (var paths = Files.walk(root)) {
            for (Path path : paths.sorted().toList().reversed()) show(() -> List.of(path, Files.deleteIfExists(path)));
        }
    }
}
