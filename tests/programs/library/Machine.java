// What a program can learn of its user, its files and its machine is true.
// hosts: native (a browser has none of these)
// options: -Djava.net.useSystemProxies=true
// modes: -stress -optimizing-hot (the work is in natives)
import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.security.auth.module.UnixSystem;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.rmi.*;
import java.rmi.server.UnicastRemoteObject;
import java.util.*;
import java.util.concurrent.*;

public class Machine {
    public interface Adder extends Remote { int add(int a, int b) throws RemoteException; }

    static void attempt(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        files();
        processors();
        var user = new UnixSystem();
        System.out.println(user.getUsername() + " " + user.getUid() + " " + user.getGid() + " " + Arrays.toString(user.getGroups()));
        System.out.println(ProxySelector.getDefault().select(URI.create("http://127.0.0.1/")));

        // So that `new Random()` differs from run to run.
        double sinceBoot = Double.parseDouble(Files.readString(Path.of("/proc/uptime")).split(" ")[0]);
        System.out.println(System.nanoTime() / 1e9 > Math.min(sinceBoot / 2, 60));

        System.setProperty("java.rmi.server.hostname", "127.0.0.1");
        Adder server = (a, b) -> a + b;
        var stub = (Adder) UnicastRemoteObject.exportObject(server, 0, null, port -> new ServerSocket(port, 5, InetAddress.getLoopbackAddress()));
        System.out.println(stub.add(40, 2) + " " + UnicastRemoteObject.unexportObject(server, true));
    }

    static void files() throws Exception {
        Path folder = Files.createDirectory(Path.of("folder"));
        Path file = Files.writeString(folder.resolve("file"), "text");
        Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
        PosixFileAttributes facts = Files.readAttributes(file, PosixFileAttributes.class);
        System.out.println(facts.owner() + " " + facts.group() + " " + (facts.creationTime().toMillis() > 1000));
        UserPrincipalLookupService users = FileSystems.getDefault().getUserPrincipalLookupService();
        attempt(() -> users.lookupPrincipalByName(facts.owner().getName()).equals(facts.owner()));
        attempt(() -> users.lookupPrincipalByGroupName("no such group"));

        var view = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
        attempt(() -> view.write("colour", ByteBuffer.wrap(new byte[] {1, 2})) + " " + view.list() + " " + view.size("colour"));
        attempt(() -> Arrays.toString((byte[]) Files.getAttribute(file, "user:colour")));
        attempt(() -> { view.delete("colour"); return view.size("colour"); });

        try (var listing = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)) {
            Files.move(folder, Path.of("moved"));
            listing.move(Path.of("file"), listing, Path.of("renamed"));
            var attributes = listing.getFileAttributeView(Path.of("renamed"), BasicFileAttributeView.class);
            attributes.setTimes(FileTime.fromMillis(2000), null, null);
            System.out.println(attributes.readAttributes().size() + " " + attributes.readAttributes().lastModifiedTime());
            listing.deleteFile(Path.of("renamed"));
            attempt(() -> listing.newByteChannel(Path.of("renamed"), Set.of()));
        }
    }

    static void processors() throws Exception {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long before = system.getOpenFileDescriptorCount();
        var streams = new ArrayList<InputStream>();
        for (int i = 0; i < 100; i++) streams.add(new FileInputStream("/dev/null"));
        System.out.println(Math.round((system.getOpenFileDescriptorCount() - before) / 10.0) + " " + streams.size());
        System.out.println((system.getMaxFileDescriptorCount() > 100) + " " + (system.getTotalMemorySize() > 1 << 28));
        double[] figures = {system.getSystemLoadAverage(), system.getProcessCpuTime(), system.getFreeMemorySize(),
            system.getCommittedVirtualMemorySize(), system.getTotalSwapSpaceSize()};
        System.out.println(Arrays.stream(figures).allMatch(figure -> figure >= 0) + " " + (system.getCpuLoad() <= 1));

        // A thread is charged with its own work only.
        var threads = ManagementFactory.getThreadMXBean();
        var worker = new FutureTask<>(() -> {
            while (threads.getCurrentThreadCpuTime() < 100_000_000) Thread.onSpinWait();
            return threads.getCurrentThreadCpuTime();
        });
        long start = threads.getCurrentThreadCpuTime();
        new Thread(worker).start();
        System.out.println(worker.get() > 2 * (threads.getCurrentThreadCpuTime() - start));
    }
}
