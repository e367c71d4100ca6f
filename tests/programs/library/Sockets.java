// TCP on the loopback interface, with both ends in this program. Only the thread that asks ever waits.
// hosts: native (a browser has no sockets)
// modes: -optimizing-hot (the natives are the same in every tier)
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

public class Sockets {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    interface Action {
        void run() throws Exception;
    }

    static void attempt(String label, Action action) {
        try {
            action.run();
            System.out.println(label + ": returned");
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static <T> Future<T> start(Thread.Builder builder, Callable<T> task) {
        var future = new FutureTask<>(task);
        builder.start(future);
        return future;
    }

    /** Closes the socket while a thread waits for it, or just before. The outcome is the same. */
    static void closeUnder(String label, Closeable socket, Action wait) throws Exception {
        Thread waiter = Thread.ofPlatform().start(() -> {
            try {
                wait.run();
            } catch (Exception e) {
                System.out.println(label + ": " + e.getClass());
            }
        });
        Thread.sleep(30);
        socket.close();
        waiter.join();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(InetAddress.getByName("localhost") + " " + InetAddress.getByName("127.0.0.1").getHostName());
        var server = new ServerSocket(0, 100, LOOPBACK);
        int port = server.getLocalPort();

        for (var builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            // The first message is more than the buffers hold.
            var sizes = new ArrayList<>(List.of(8 << 20));
            sizes.addAll(Collections.nCopies(20, 100));
            var echoes = new ArrayList<Future<Boolean>>();
            for (int size : sizes) {
                byte[] message = new byte[size];
                Arrays.fill(message, size / 3, size / 2, (byte) echoes.size());
                Socket client = new Socket(LOOPBACK, port), served = server.accept();
                echoes.add(start(builder, () -> Arrays.equals(client.getInputStream().readAllBytes(), message)));
                start(builder, () -> {
                    try (served) {
                        return served.getInputStream().transferTo(served.getOutputStream());
                    }
                });
                client.getOutputStream().write(message);
                client.shutdownOutput();
            }
            int intact = 0;
            for (var echo : echoes) intact += echo.get() ? 1 : 0;
            System.out.println("echoes " + intact);
        }

        var accepted = start(Thread.ofPlatform(), server::accept);
        Socket client = new Socket("localhost", port), served = accepted.get();
        System.out.println(served.getInetAddress() + " " + served.getLocalAddress() + " "
                + (served.getPort() == client.getLocalPort()) + " " + (served.getLocalPort() == port));
        client.setTcpNoDelay(true);
        client.setKeepAlive(true);
        client.setReceiveBufferSize(20_000);
        client.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
        System.out.println(List.of(client.getTcpNoDelay(), served.getTcpNoDelay(), client.getKeepAlive(),
                client.getReceiveBufferSize(), client.getSoLinger(), client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE),
                server.getReuseAddress()));
        client.setSoTimeout(20);
        attempt("silence", client.getInputStream()::read);
        client.setSoTimeout(0);
        served.getOutputStream().write(new byte[] {1, 2, 3});
        System.out.println(client.getInputStream().read() + " " + client.getInputStream().available());
        client.getInputStream().skipNBytes(2);
        served.setSoLinger(true, 0);
        served.close();
        attempt("reset", client.getInputStream()::read);
        attempt("broken", () -> client.getOutputStream().write(1));

        attempt("taken", () -> new ServerSocket(port, 1, LOOPBACK));
        try (var deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(LOOPBACK, 0));
            attempt("refused", () -> new Socket(LOOPBACK, deaf.getLocalPort()));
            attempt("refused in time", () -> new Socket().connect(deaf.getLocalSocketAddress(), 60_000));
        }
        Socket reader = new Socket(LOOPBACK, port), peer = server.accept();
        closeUnder("closed while reading", reader, reader.getInputStream()::read);
        System.out.println(peer.getInputStream().read());
        Socket writer = new Socket(LOOPBACK, port), idle = server.accept();
        closeUnder("closed while writing", writer, () -> {
            while (true) writer.getOutputStream().write(new byte[1 << 16]);
        });
        idle.close();
        server.setSoTimeout(20);
        attempt("nobody comes", server::accept);
        server.setSoTimeout(0);
        closeUnder("closed while accepting", server, server::accept);
    }
}
