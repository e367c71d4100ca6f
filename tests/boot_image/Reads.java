import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Properties;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.TreeSet;

/**
 * Does what the rehearsals do, and prints each system property that the library reads meanwhile. The arguments are
 * the rehearsals' folder and an empty one.
 */
public class Reads extends Properties {
    /** Only these may differ. */
    private static final List<String> EXCUSED = List.of(
        // They say where the JDK's image is and how to map it. The boot image has it open.
        "java.home", "jdk.image.map.all", "jdk.image.use.jvm.map", "sun.arch.data.model",
        // It is for C code that changes the working directory. The file system is made before `main`.
        "sun.nio.fs.chdirAllowed",
        // OpenJDK's C reads it, and no class.
        "java.net.preferIPv4Stack");

    private final Set<String> names = new TreeSet<>();

    @Override
    public String getProperty(String name) {
        names.add(name);
        return super.getProperty(name);
    }

    /** It uses as little as it can before it listens, so not even a lambda. */
    public static void main(String[] args) throws Exception {
        Reads reads = new Reads();
        reads.putAll(System.getProperties());
        System.setProperties(reads);

        for (File file : new File(args[0], "classes").listFiles(File::isFile)) {
            try (var from = new FileInputStream(file); var to = new FileOutputStream(new File(args[1], file.getName()))) {
                to.write(from.readAllBytes());
            }
        }
        Method rehearsal = Class.forName("siphon.Rehearsal").getDeclaredMethod("main", String[].class);
        rehearsal.setAccessible(true);
        rehearsal.invoke(null, (Object) new String[] {args[1], "jars"});
        // The rehearsal's bundles are loaded already, so only a use of the class itself initializes it.
        ResourceBundle.clearCache();
        boolean isFromSource = Reads.class.getClassLoader() != ClassLoader.getSystemClassLoader();
        if (isFromSource) {
            com.sun.tools.javac.Main.compile(new String[] {"-d", args[1], "-g", "-Xlint:all", args[0] + "/Tour.java"});
        }

        reads.names.removeAll(EXCUSED);
        List.copyOf(reads.names).forEach(System.out::println);
    }
}
