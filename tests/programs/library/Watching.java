// A watch service reports what happens in a folder, while other threads go on.
// hosts: native (the browser's file system cannot be watched)
import static java.nio.file.StandardWatchEventKinds.*;

import java.nio.file.*;
import java.util.concurrent.TimeUnit;

public class Watching {
    static void showNext(WatchService service) throws InterruptedException {
        WatchKey key = service.take();
        for (WatchEvent<?> event : key.pollEvents()) System.out.println(event.kind() + " " + event.context());
        key.reset();
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectory(Path.of("watched"));
        try (WatchService service = folder.getFileSystem().newWatchService()) {
            WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE);
            Path file = Files.createFile(folder.resolve("née"));
            showNext(service);
            Files.delete(file);
            showNext(service);
            key.cancel();
            Files.createFile(file);
            System.out.println(service.poll(50, TimeUnit.MILLISECONDS));
        }
    }
}
