// A thread that waits inside the system holds up no other.
// hosts: native (named pipes and sockets)
// modes: -stress -optimizing-hot (the work is in natives)
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;

public class SlowCalls {
    static <T> Future<T> start(Callable<T> work) {
        var task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    public static void main(String[] args) throws Exception {
        Path pipe = Path.of("pipe");
        new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor();
        Future<?> written = start(() -> Files.write(pipe, new byte[1 << 20]));
        try (var in = new FileInputStream(pipe.toFile())) {
            System.out.println(in.transferTo(OutputStream.nullOutputStream()));
        }
        written.get();
        Future<String> read = start(() -> new BufferedReader(new FileReader(pipe.toFile())).readLine());
        Files.writeString(pipe, "through\n");
        System.out.println(read.get());

        // The close ends only when this thread has read everything.
        try (var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            SocketChannel sender = SocketChannel.open(server.getLocalAddress());
            SocketChannel receiver = server.accept();
            sender.configureBlocking(false);
            long sent = 0;
            for (int count; (count = sender.write(ByteBuffer.allocate(1 << 16))) > 0; ) sent += count;
            sender.configureBlocking(true);
            sender.setOption(StandardSocketOptions.SO_LINGER, 3600);
            Future<?> closed = start(() -> { sender.close(); return null; });
            while (sender.isOpen()) Thread.sleep(10);
            Thread.sleep(10);
            System.out.println(receiver.socket().getInputStream().transferTo(OutputStream.nullOutputStream()) == sent);
            closed.get();
        }
    }
}
