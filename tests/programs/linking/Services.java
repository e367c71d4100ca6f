// Modules, resources, and a ServiceLoader that reads its providers from a user's class loader.
import java.net.*;
import java.nio.file.*;
import java.util.*;

public class Services {
    public interface Greeter { String greet(); }
    public static class English implements Greeter { public String greet() { return "hello"; } }
    public static class French implements Greeter { public String greet() { return "bonjour"; } }

    public static void main(String[] args) throws Exception {
        Path root = Files.createTempDirectory("services");
        Path list = Files.createDirectories(root.resolve("META-INF/services")).resolve(Greeter.class.getName());
        Files.write(list, List.of(French.class.getName(), "# a comment", English.class.getName()));
        try (var loader = new URLClassLoader(new URL[] {root.toUri().toURL()})) {
            for (Greeter greeter : ServiceLoader.load(Greeter.class, loader)) System.out.println(greeter.greet());
            System.out.println(loader.getResource("absent"));
        }
        for (Path path = list; path.startsWith(root); path = path.getParent()) Files.delete(path);
        System.out.println(Object.class.getResource("Object.class"));
        try (var in = Object.class.getResourceAsStream("Object.class")) {
            System.out.println(HexFormat.of().formatHex(in.readNBytes(8)));
        }
        Module base = Object.class.getModule(), own = Services.class.getModule();
        System.out.println(List.of(base, own.isNamed(), own.canRead(base), base.isExported("java.util"),
                base.isExported("sun.nio.ch", own), base.isOpen("java.util", own), String.class.getPackage()));
        System.out.println(Services.class.getClassLoader().getName());
        System.out.println(Services.class.getClassLoader().getParent().getName());
    }
}
