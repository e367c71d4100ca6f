// Links, and so verifies, every class in the jars that the arguments name. Prints those that fail.
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

public final class LinkAll {
    public static void main(String[] args) throws Exception {
        for (String path : args) {
            var loader = new URLClassLoader(new URL[] {new File(path).toURI().toURL()});
            int linked = 0;
            for (String file : new JarFile(path).stream().map(JarEntry::getName).toList()) {
                // A hyphen marks META-INF and module-info.
                if (!file.endsWith(".class") || file.contains("-")) continue;
                String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
                try {
                    Class.forName(name, false, loader).getConstructors();
                    linked++;
                } catch (LinkageError e) {
                    System.out.println(name + ": " + e.getClass());
                }
            }
            System.out.println(linked + " classes linked");
        }
    }
}
