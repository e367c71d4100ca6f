package siphon.compiler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import jdk.internal.jimage.ImageLocation;

/** One module of the JDK, as a place where javac looks for classes. It remembers what it has listed. */
final class PlatformModule implements JavaFileManager.Location {
    private final Platform platform;
    private final String name;
    private final Map<String, List<JavaFileObject>> packages = new HashMap<>();

    PlatformModule(Platform platform, String name) {
        this.platform = platform;
        this.name = name;
    }

    JavaFileObject descriptor() {
        return new MemoryFile("module-info.class", () -> platform.read(name, "module-info.class"));
    }

    List<JavaFileObject> classesIn(String packageName) {
        return packages.computeIfAbsent(packageName.replace('.', '/'), this::list);
    }

    private List<JavaFileObject> list(String folder) {
        List<JavaFileObject> classes = new ArrayList<>();
        for (ImageLocation entry : platform.children("/modules/" + name + "/" + folder)) {
            if (entry.getExtension().equals("class")) {
                classes.add(new MemoryFile(folder + "/" + entry.getBase() + ".class", () -> platform.read(entry)));
            }
        }
        return classes;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public boolean isOutputLocation() {
        return false;
    }
}
