// UDP, sockets whose address is a path, and the options and interfaces that go with them.
// hosts: native (sockets)
// modes: -stress -optimizing-hot (the work is in natives)
import static java.net.StandardSocketOptions.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

public class Datagrams {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    static void attempt(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    public static void main(String[] args) throws Exception {
        sockets();
        channels();
        multicast();
        paths();
        for (NetworkInterface each : NetworkInterface.networkInterfaces().filter(Datagrams::isLoopback).toList()) {
            System.out.println(List.of(each, each.getIndex(), each.getMTU(), each.isUp(), each.getInterfaceAddresses()));
        }
        System.out.println(LOOPBACK.isReachable(10_000) + " " + System.inheritedChannel());
        try (var tcp = SocketChannel.open()) {
            System.out.println(new TreeSet<>(tcp.supportedOptions().stream().map(SocketOption::name).toList()));
            attempt(() -> tcp.setOption(ExtendedSocketOptions.TCP_QUICKACK, false).getOption(ExtendedSocketOptions.TCP_QUICKACK));
        }
    }

    static boolean isLoopback(NetworkInterface each) {
        return each.inetAddresses().anyMatch(LOOPBACK::equals);
    }

    static void sockets() throws Exception {
        var socket = new DatagramSocket(0, LOOPBACK);
        var packet = new DatagramPacket(new byte[4], 4);
        for (String message : List.of("ping", "", "too long")) {
            socket.send(new DatagramPacket(message.getBytes(), message.length(), socket.getLocalSocketAddress()));
            packet.setLength(4);
            socket.receive(packet);
            System.out.println(new String(packet.getData(), 0, packet.getLength()) + (packet.getPort() == socket.getLocalPort()));
        }
        attempt(() -> { socket.send(new DatagramPacket(new byte[70_000], 70_000, socket.getLocalSocketAddress())); return 0; });
        socket.setSoTimeout(5);
        attempt(() -> { socket.receive(packet); return 0; });
        socket.setSoTimeout(0);
        CompletableFuture.runAsync(socket::close, CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
        attempt(() -> { socket.receive(packet); return 0; });
    }

    static void channels() throws Exception {
        try (var one = DatagramChannel.open(StandardProtocolFamily.INET).bind(new InetSocketAddress(LOOPBACK, 0)); var selector = Selector.open()) {
            var other = DatagramChannel.open().connect(one.getLocalAddress());
            one.connect(other.getLocalAddress()).configureBlocking(false).register(selector, SelectionKey.OP_READ);
            ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocate(9)};
            System.out.println(one.read(parts) + " " + other.write(new ByteBuffer[] {text("ga"), text("ther")}));
            System.out.println(selector.select() + " " + one.read(parts) + " " + parts[1].position());
            other.close();
            one.write(text("lost"));
            selector.selectedKeys().clear();
            selector.select();
            attempt(() -> one.read(ByteBuffer.allocate(1)));
            System.out.println(one.disconnect().isConnected() + " " + one.receive(ByteBuffer.allocate(1)));
            one.setOption(SO_BROADCAST, true).setOption(SO_RCVBUF, 10).setOption(IP_TOS, 0x11).setOption(IP_MULTICAST_TTL, 7);
            one.setOption(ExtendedSocketOptions.IP_DONTFRAGMENT, true);
            for (var option : List.of(SO_BROADCAST, SO_RCVBUF, IP_TOS, IP_MULTICAST_TTL, IP_MULTICAST_LOOP, IP_MULTICAST_IF,
                    ExtendedSocketOptions.IP_DONTFRAGMENT)) {
                System.out.println(option + " " + one.getOption(option));
            }
        }
    }

    /** It sends nothing. */
    static void multicast() throws Exception {
        NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
        try (var channel = DatagramChannel.open(StandardProtocolFamily.INET)) {
            attempt(() -> channel.setOption(IP_MULTICAST_IF, loopback).getOption(IP_MULTICAST_IF));
            attempt(() -> {
                MembershipKey key = channel.join(InetAddress.getByName("239.1.2.3"), loopback).block(LOOPBACK).unblock(LOOPBACK);
                key.drop();
                return channel.join(key.group(), loopback, LOOPBACK);
            });
        }
    }

    static void paths() throws Exception {
        var address = UnixDomainSocketAddress.of("socket");
        attempt(() -> SocketChannel.open(address));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address)) {
            attempt(() -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address));
            attempt(() -> SocketChannel.open(UnixDomainSocketAddress.of("x".repeat(107))));
            var reply = new FutureTask<>(() -> {
                try (SocketChannel client = SocketChannel.open(address)) {
                    return client.getRemoteAddress() + " " + new String(Channels.newInputStream(client).readAllBytes());
                }
            });
            Thread.startVirtualThread(reply);
            try (SocketChannel peer = server.accept()) {
                peer.write(text("hello"));
                String user = peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
                System.out.println("[" + peer.getRemoteAddress() + "] " + user.equals(Files.getOwner(address.getPath()).getName()));
            }
            System.out.println(reply.get() + " " + server.getLocalAddress());
        }
    }
}
