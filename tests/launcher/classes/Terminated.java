// Has another process send it SIGTERM while it spins or sleeps.
public class Terminated {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new ProcessBuilder("sh", "-c", "sleep 1; kill " + ProcessHandle.current().pid()).start();
        if (args[0].equals("sleep")) Thread.sleep(600_000);
        while (true) {}
    }
}
