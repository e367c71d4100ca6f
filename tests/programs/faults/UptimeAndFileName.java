// The VM knows its uptime, and each frame its file and line.
import java.lang.management.ManagementFactory;
import java.util.List;

public class UptimeAndFileName {
    static List<Object> here() {
        StackTraceElement frame = new Throwable().getStackTrace()[0];
        return List.of(frame.getFileName(), frame.getLineNumber(), frame.isNativeMethod());
    }

    public static void main(String[] args) throws InterruptedException {
        var runtime = ManagementFactory.getRuntimeMXBean();
        long first = runtime.getUptime();
        Thread.sleep(12);
        for (int i = 0; i <= 70; i++) {
            var row = List.of(here(), first >= 0, runtime.getUptime() - first >= 10);
            if (i % 70 == 0) System.out.println(row);
        }
    }
}
