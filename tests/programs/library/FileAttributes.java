// Links, permissions, locks and file stores, and copies that keep a file's attributes.
// hosts: native (the browser's file system has no links or owners)
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.List;

public class FileAttributes {
    public static void main(String[] args) throws IOException {
        Path file = Files.writeString(Path.of("original é"), "text");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
        Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2001-02-03T04:05:06.789Z")));
        Path copy = Files.copy(file, Path.of("copy"), COPY_ATTRIBUTES);
        PosixFileAttributes attributes = Files.readAttributes(copy, PosixFileAttributes.class);
        System.out.println(List.of(PosixFilePermissions.toString(attributes.permissions()),
                attributes.lastModifiedTime(), attributes.owner().equals(Files.getOwner(file)),
                Files.readAttributes(copy, DosFileAttributes.class).isReadOnly()));

        Path link = Files.createSymbolicLink(Path.of("link"), file);
        System.out.println(List.of(Files.readSymbolicLink(Files.copy(link, Path.of("second"), NOFOLLOW_LINKS)),
                Files.isSameFile(link, file), Files.isRegularFile(link, NOFOLLOW_LINKS),
                Files.getAttribute(Files.createLink(Path.of("hard"), file), "unix:nlink")));
        try {
            Files.newInputStream(link, NOFOLLOW_LINKS);
        } catch (IOException e) {
            System.out.println(e);
        }
        try (var channel = FileChannel.open(file, WRITE)) {
            System.out.println(channel.lock().isValid());
        }
        FileStore store = Files.getFileStore(file);
        System.out.println(List.of(store.getTotalSpace() > 0, store.getUsableSpace() <= store.getTotalSpace()));
    }
}
