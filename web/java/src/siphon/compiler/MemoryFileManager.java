package siphon.compiler;

import static javax.tools.StandardLocation.CLASS_OUTPUT;
import static javax.tools.StandardLocation.CLASS_PATH;
import static javax.tools.StandardLocation.SYSTEM_MODULES;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;

/** All that one compilation sees: the JDK's modules, a class path in memory, and a place for its results. */
final class MemoryFileManager implements JavaFileManager {
    private final Platform platform;
    private final Map<String, List<JavaFileObject>> classPathByPackage = new HashMap<>();
    private final List<OutputFile> outputs = new ArrayList<>();

    MemoryFileManager(Platform platform, Map<String, byte[]> classPath) {
        this.platform = platform;
        classPath.forEach((path, bytes) -> {
            if (path.endsWith(Kind.CLASS.extension)) {
                String packageName = path.substring(0, Math.max(0, path.lastIndexOf('/'))).replace('/', '.');
                classPathByPackage.putIfAbsent(packageName, new ArrayList<>());
                classPathByPackage.get(packageName).add(new MemoryFile(path, () -> bytes));
            }
        });
    }

    List<OutputFile> outputs() {
        return outputs;
    }

    @Override
    public boolean hasLocation(Location location) {
        return location instanceof PlatformModule
                || location == SYSTEM_MODULES || location == CLASS_PATH || location == CLASS_OUTPUT;
    }

    /** Only annotation processors ask for subpackages too, and there are none here. */
    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse) {
        if (!kinds.contains(Kind.CLASS)) {
            return List.of();
        }
        if (location instanceof PlatformModule module) {
            return module.classesIn(packageName);
        }
        return location == CLASS_PATH ? classPathByPackage.getOrDefault(packageName, List.of()) : List.of();
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return ((MemoryFile) file).binaryName();
    }

    /** javac finds classes by listing their package, and asks by name only for a module's descriptor. */
    @Override
    public JavaFileObject getJavaFileForInput(Location location, String className, Kind kind) {
        boolean isDescriptor = className.equals("module-info") && kind == Kind.CLASS;
        return isDescriptor && location instanceof PlatformModule module ? module.descriptor() : null;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject source) {
        var output = new OutputFile(className.replace('.', '/') + kind.extension, new ByteArrayOutputStream());
        outputs.add(output);
        return output;
    }

    @Override
    public Iterable<Set<Location>> listLocationsForModules(Location location) {
        return location == SYSTEM_MODULES ? List.of(new LinkedHashSet<>(platform.modules().values())) : List.of();
    }

    @Override
    public String inferModuleName(Location location) {
        return location.getName();
    }

    @Override
    public Location getLocationForModule(Location location, String moduleName) {
        return location == SYSTEM_MODULES ? platform.modules().get(moduleName) : null;
    }

    @Override
    public Location getLocationForModule(Location location, JavaFileObject file) {
        return null;
    }

    @Override
    public boolean contains(Location location, FileObject file) {
        return false;
    }

    @Override
    public boolean isSameFile(FileObject one, FileObject other) {
        return one == other;
    }

    @Override
    public FileObject getFileForInput(Location location, String packageName, String name) {
        return null;
    }

    @Override
    public FileObject getFileForOutput(Location location, String packageName, String name, FileObject source)
            throws IOException {
        throw new IOException("only class files can be written");
    }

    @Override
    public ClassLoader getClassLoader(Location location) {
        return null;
    }

    @Override
    public boolean handleOption(String option, Iterator<String> remaining) {
        return false;
    }

    @Override
    public int isSupportedOption(String option) {
        return -1;
    }

    @Override
    public void flush() {
    }

    @Override
    public void close() {
    }
}
