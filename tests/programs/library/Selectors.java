// Selectors, socket channels, pipes and asynchronous channels, with both ends in this program.
// hosts: native (a browser has no sockets)
// modes: -optimizing-hot (the natives are the same in every tier)
import static java.nio.channels.SelectionKey.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

public class Selectors {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static <T> Future<T> start(Thread.Builder builder, Callable<T> task) {
        var future = new FutureTask<>(task);
        builder.start(future);
        return future;
    }

    /** One thread counts the bytes of all clients, and answers each at the end of its input. */
    static int serve(ServerSocketChannel server, int clients) throws Exception {
        try (Selector selector = Selector.open()) {
            server.configureBlocking(false).register(selector, OP_ACCEPT);
            ByteBuffer[] buffers = {ByteBuffer.allocate(10), ByteBuffer.allocateDirect(1 << 16)};
            for (int done = 0; done < clients; selector.selectedKeys().clear()) {
                selector.select();
                for (SelectionKey key : selector.selectedKeys()) {
                    if (key.isAcceptable()) {
                        server.accept().configureBlocking(false).register(selector, OP_READ, 0L);
                    } else if (key.isReadable()) {
                        Arrays.stream(buffers).forEach(ByteBuffer::clear);
                        long count = ((SocketChannel) key.channel()).read(buffers);
                        if (count < 0) key.interestOps(OP_WRITE);
                        else key.attach((Long) key.attachment() + count);
                    } else {
                        ((SocketChannel) key.channel()).write(ByteBuffer.allocate(8).putLong(0, (Long) key.attachment()));
                        key.channel().close();
                        done++;
                    }
                }
            }
            return clients;
        }
    }

    static void interruptIn(String label, Callable<?> wait) throws Exception {
        Thread waiter = Thread.ofPlatform().start(() -> {
            try {
                System.out.println(label + ": " + wait.call());
            } catch (Exception e) {
                System.out.println(label + ": " + e);
            }
        });
        Thread.sleep(30);
        waiter.interrupt();
        waiter.join();
    }

    public static void main(String[] args) throws Exception {
        var server = ServerSocketChannel.open().bind(ANY_PORT);
        for (var builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            var served = start(builder, () -> serve(server, 3));
            var answers = new ArrayList<Future<String>>();
            for (int size : new int[] {1, 5000, 8 << 20}) {
                answers.add(start(Thread.ofPlatform(), () -> {
                    try (var client = SocketChannel.open(server.getLocalAddress())) {
                        // A blocking channel writes it all.
                        long written = client.write(new ByteBuffer[] {ByteBuffer.allocate(3), ByteBuffer.allocate(size)});
                        client.shutdownOutput();
                        return written + " " + ByteBuffer.wrap(Channels.newInputStream(client).readAllBytes()).getLong();
                    }
                }));
            }
            for (var answer : answers) System.out.println(answer.get());
            System.out.println(served.get() + " " + server.accept());
        }

        Selector selector = Selector.open();
        var client = SocketChannel.open(StandardProtocolFamily.INET);
        SelectionKey key = client.configureBlocking(false).register(selector, OP_CONNECT);
        if (!client.connect(server.getLocalAddress())) selector.select(ready -> {});
        System.out.println(client.finishConnect() + " " + client.read(ByteBuffer.allocate(1)));
        key.interestOps(OP_READ);
        long before = System.nanoTime();
        System.out.println(selector.selectNow() + " " + selector.select(30) + " " + (System.nanoTime() - before >= 30_000_000));
        var woken = start(Thread.ofPlatform(), selector::select);
        Thread.sleep(30);
        selector.wakeup();
        System.out.println("woken " + woken.get());
        interruptIn("select", selector::select);
        while (client.write(ByteBuffer.allocate(1 << 16)) > 0) {}
        server.configureBlocking(true);
        SocketChannel peer = server.accept();
        interruptIn("write", () -> peer.write(ByteBuffer.allocate(20 << 20)) < 0 || peer.write(ByteBuffer.allocate(1)) < 0);
        interruptIn("accept", server::accept);

        Pipe pipe = Pipe.open();
        pipe.source().configureBlocking(false).register(selector, OP_READ);
        key.cancel();
        pipe.sink().configureBlocking(false);
        System.out.println(pipe.source().read(ByteBuffer.allocate(1)) + " " + selector.selectNow());
        while (pipe.sink().write(ByteBuffer.allocate(1 << 14)) > 0) {}
        System.out.println(selector.select() + " " + pipe.source().read(ByteBuffer.allocate(5)));
        selector.close();
        Pipe silent = Pipe.open();
        interruptIn("pipe", () -> silent.source().read(ByteBuffer.allocate(1)));

        try (var listener = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var caller = AsynchronousSocketChannel.open()) {
            var accepted = listener.accept();
            caller.connect(listener.getLocalAddress()).get();
            var read = accepted.get().read(ByteBuffer.allocate(10));
            System.out.println(caller.write(ByteBuffer.allocate(4)).get() + " " + read.get());
        }
    }
}
