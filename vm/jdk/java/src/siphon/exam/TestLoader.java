package siphon.exam;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;

/// Loads the tests, and the Java that they run. It looks at its own folder first, so no class of the student's can stand in
/// for one of those, and the student may use their names.
final class TestLoader extends ClassLoader {
    private final String folder;

    TestLoader(String folder) {
        this.folder = folder;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        var file = new File(folder, name.replace('.', '/') + ".class");
        if (loaded != null || !file.isFile()) {
            return loaded != null ? loaded : super.loadClass(name, resolve);
        }
        try (var stream = new FileInputStream(file)) {
            byte[] bytes = stream.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
