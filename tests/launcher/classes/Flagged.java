// Does one thing that a flag of HotSpot's changes.
import com.sun.management.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.ForkJoinPool;

public class Flagged {
    static Object kept;
    static volatile boolean isFinalized;

    public static void main(String[] args) throws Exception {
        for (String subject : args) {
            System.out.println(switch (subject) {
                case "arguments" -> ManagementFactory.getRuntimeMXBean().getInputArguments();
                case "bean" -> askBean();
                case "boxes" -> Integer.valueOf(1000) == Integer.valueOf(1000);
                case "collection" -> isCollected();
                case "exhaustion" -> exhaust();
                case "finalizer" -> runsFinalizer();
                case "heap" -> Math.round(Runtime.getRuntime().maxMemory() / 16.0 / (1 << 20));
                case "processors" -> Runtime.getRuntime().availableProcessors() + " " + ForkJoinPool.getCommonPoolParallelism();
                case "trace" -> failAt(20);
                default -> throw new IllegalArgumentException(subject);
            });
        }
    }

    static String askBean() {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        bean.setVMOption("ShowCodeDetailsInExceptionMessages", "false");
        var answers = new ArrayList<Object>(List.of(failAt(0), bean.getVMOption("UseCompressedOops").getValue()));
        answers.add(bean.getDiagnosticOptions().stream().anyMatch(option -> option.getName().startsWith("ShowCodeDetails")));
        for (String name : "MaxHeapSize MaxDirectMemorySize ObjectAlignmentInBytes MaxRAMPercentage ShowCodeDetailsInExceptionMessages".split(" ")) {
            answers.add(bean.getVMOption(name));
        }
        for (Runnable mistake : List.<Runnable>of(() -> bean.getVMOption("Absent"), () -> bean.setVMOption("MaxHeapSize", "1"))) {
            try {
                mistake.run();
            } catch (IllegalArgumentException e) {
                answers.add(e);
            }
        }
        return answers.toString();
    }

    static boolean isCollected() {
        var reference = new WeakReference<>(new Object());
        System.gc();
        return reference.refersTo(null);
    }

    /** Direct buffers have a limit of the library's, which is no reason to exit. */
    static String exhaust() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        for (int round = 0; round < 3; round++) {
            try {
                kept = round == 0 ? ByteBuffer.allocateDirect(1 << 30) : new long[50_000_000];
            } catch (OutOfMemoryError e) {
                System.out.println("caught in round " + round);
            }
        }
        return "went on";
    }

    @SuppressWarnings("removal")
    static boolean runsFinalizer() throws InterruptedException {
        var queue = new ReferenceQueue<>();
        kept = new PhantomReference<>(new Object() { protected void finalize() { isFinalized = true; } }, queue);
        do System.gc(); while (queue.remove(10) == null);
        return isFinalized;
    }

    static String failAt(int depth) {
        try {
            return depth > 0 ? failAt(depth - 1) : ((Object) null).toString();
        } catch (NullPointerException e) {
            return e.getStackTrace().length + " " + Thread.currentThread().getStackTrace().length + " " + e.getMessage();
        }
    }
}
