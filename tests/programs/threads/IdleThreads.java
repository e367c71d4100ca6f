// options: -Xmn2m -XX:MaxTenuringThreshold=6
// hosts: native (it uses sockets)
// modes: -interpreter -baseline -stress -optimizing -optimizing-stress -java -java-stress (nothing here depends on a tier)
// Threads of both kinds go deep, and then sit in reads while their stacks shrink and their objects move.
import java.io.IOException;
import java.net.*;
import java.util.*;
import java.util.concurrent.Semaphore;

public class IdleThreads {
    static final Semaphore DONE = new Semaphore(0);
    static Object garbage;

    static long descend(int depth, long sum) { return depth == 0 ? sum : descend(depth - 1, sum + depth) + 1; }

    static void serve(Socket socket, int number) {
        int[] own = { number, (int) descend(6000, 0) };
        DONE.release();
        try {
            for (int request; (request = socket.getInputStream().read()) >= 0; ) {
                socket.getOutputStream().write(request + own[0] + own[1]);
            }
        } catch (IOException closed) {
            DONE.release();
        }
    }

    public static void main(String[] args) throws Exception {
        var server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        List<Socket> clients = new ArrayList<>(), served = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            int number = i;
            clients.add(new Socket(server.getInetAddress(), server.getLocalPort()));
            Socket socket = server.accept();
            served.add(socket);
            (i % 3 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> serve(socket, number));
            DONE.acquire();
        }
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 30_000; i++) garbage = new byte[1000];
            int hash = 0;
            for (Socket client : clients) {
                client.getOutputStream().write(round);
                hash = 31 * hash + client.getInputStream().read();
            }
            System.out.println(hash);
        }
        for (Socket socket : served) socket.close();
        DONE.acquire(served.size());
        System.out.println("closing has woken all " + clients.size());
    }
}
