import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.lang.foreign.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;

/** A descriptor's number and an address mean the same to Java and to C. */
public class Sharing {
    static native void write(FileDescriptor file, String text);
    static native FileDescriptor open(String path);
    static native long allocate(int first, int second);
    static native int swap(long address, int value);
    static native long addressOf(ByteBuffer buffer);

    public static void main(String[] args) throws Exception {
        Library.load();
        try (var out = new FileOutputStream("shared")) {
            out.write('<');
            write(out.getFD(), "from C");
            out.write('>');
        }
        FileDescriptor stray = open("shared");
        Process lister = new ProcessBuilder("ls", "/dev/fd").start();
        Library.show("a child's files", lister.inputReader().lines().toList());
        try (var in = new FileInputStream(stray)) {
            Library.show("read", new String(in.readAllBytes()));
        }

        MemorySegment block = MemorySegment.ofAddress(allocate(5, 6)).reinterpret(8);
        int sum = 0;
        for (int i = 0; i < 10_000; i++) sum += increment(block);
        Library.show("malloc", sum + " " + swap(block.address(), 0) + " " + block.get(ValueLayout.JAVA_INT, 4));

        try (Arena arena = Arena.ofConfined(); var file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
            for (var segment : new MemorySegment[] {arena.allocate(8), file.map(FileChannel.MapMode.READ_WRITE, 0, 8, arena)}) {
                increment(segment);
                Library.show("segment", swap(segment.address(), 9) + " " + increment(segment));
                Library.show("buffer", addressOf(segment.asByteBuffer()) == segment.address());
            }
            var symbols = SymbolLookup.libraryLookup(Path.of("built", System.mapLibraryName("probe")), arena);
            Library.show("variable", symbols.findOrThrow("shared_number").reinterpret(4).get(ValueLayout.JAVA_INT, 0));
        }
    }

    static int increment(MemorySegment segment) {
        int value = segment.get(ValueLayout.JAVA_INT, 0);
        segment.set(ValueLayout.JAVA_INT, 0, value + 1);
        return value;
    }
}
