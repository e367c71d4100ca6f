package siphon.compiler;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;

/** A class file that javac writes. */
final class OutputFile extends MemoryFile {
    private final ByteArrayOutputStream written;

    OutputFile(String path, ByteArrayOutputStream written) {
        super(path, written::toByteArray);
        this.written = written;
    }

    @Override
    public OutputStream openOutputStream() {
        return written;
    }
}
