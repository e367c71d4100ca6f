// What a program learns of its own processes, and that a child which does not read holds up only its writer.
// hosts: native (a browser has no processes)
// modes: -stress -optimizing-hot (the natives are the same in every tier)
import java.io.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;

public class ProcessHandles {
    public static void main(String[] args) throws Exception {
        ProcessHandle self = ProcessHandle.current();
        ProcessHandle.Info own = self.info();
        Duration age = Duration.between(own.startInstant().get(), Instant.now());
        System.out.println(List.of(own.user().get().equals(System.getProperty("user.name")), age.abs().toHours() == 0,
                own.totalCpuDuration().get().isPositive(), new File(own.command().get()).canExecute(),
                own.arguments().map(words -> words[words.length - 1]), self.parent().get().isAlive()));

        Process shell = new ProcessBuilder("sh", "-c", "sleep 600 & echo $!; wait", "two words").start();
        ProcessHandle sleeper = ProcessHandle.of(Long.parseLong(shell.inputReader().readLine())).get();
        System.out.println(Arrays.toString(shell.info().arguments().get()));
        System.out.println(List.of(self.children().toList().equals(List.of(shell.toHandle())), self.descendants().count(),
                sleeper.parent().get().equals(shell.toHandle()), ProcessHandle.allProcesses().anyMatch(sleeper::equals)));

        // Nobody reads the shell's input.
        var written = new AtomicLong();
        Thread writer = Thread.ofPlatform().start(() -> {
            try {
                while (true) {
                    shell.getOutputStream().write(new byte[10_000]);
                    written.addAndGet(10_000);
                }
            } catch (IOException e) {
                System.out.println("the writer is told");
            }
        });
        Thread.sleep(200);
        System.out.println(writer.isAlive() + " " + (written.get() < 2_000_000));
        boolean wasAlive = sleeper.destroyForcibly();
        writer.join();
        System.out.println(wasAlive + " " + shell.waitFor() + " " + shell.info().command() + " " + shell.toHandle().destroy());
    }
}
