import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.concurrent.Semaphore;

/** Writes where that is hard, and reports on standard error. */
public class Streams {
    static volatile long lines;

    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook")));
        switch (args[0]) {
            case "refused" -> {
                while (!System.out.checkError()) System.out.println("line");
                attempt(() -> new FileOutputStream(FileDescriptor.out).write(new byte[10]));
                attempt(() -> new FileOutputStream(FileDescriptor.out).write(1));
            }
            case "file" -> {
                attempt(() -> Files.write(Path.of(args[1]), new byte[4 << 20]));
                attempt(() -> new FileOutputStream(args[1]).write(new byte[4 << 20]));
            }
            case "flood" -> {
                Thread flood = Thread.ofPlatform().start(() -> {
                    String line = "x".repeat(9_999);
                    for (; lines < 200; lines++) System.out.println(line);
                });
                for (long seen = 0; seen == 0 || seen != lines; Thread.sleep(100)) seen = lines;
                System.err.println("waiting " + flood.isAlive());
            }
            case "close" -> {
                System.out.close();
                System.in.read();
                System.in.close();
                System.err.println(new ProcessBuilder("sh", "-c", "cat; echo lost; echo child >&2").inheritIO().start().waitFor());
            }
            case "map" -> {
                try (var file = new RandomAccessFile(args[1], "rw")) {
                    file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4).put("kept".getBytes());
                }
                System.err.println("waiting true");
                System.in.read();
            }
            case "signals" -> {
                var seen = new Semaphore(0);
                for (String name : new String[] {"USR1", "WINCH", "INT"}) {
                    sun.misc.Signal.handle(new sun.misc.Signal(name), signal -> seen.release());
                    new ProcessBuilder("sh", "-c", "kill -" + name + " $PPID").start().waitFor();
                    seen.acquire();
                    System.err.println("handled " + name);
                }
            }
            case "copy" -> {
                byte[] bytes = new byte[64 << 20];
                System.err.println("waiting true");
                while (true) System.arraycopy(bytes, 0, bytes, 1, bytes.length - 1);
            }
            case "spin" -> {
                System.err.println("waiting true");
                while (true) lines++;
            }
            default -> {
                System.err.println("waiting true");
                System.in.read();
            }
        }
    }

    static void attempt(Closeable write) {
        try {
            write.close();
        } catch (IOException e) {
            System.err.println(e);
        }
    }
}
