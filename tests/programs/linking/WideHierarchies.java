// Hierarchies that are very deep or very tangled, and threads that load the same classes at once.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.IntStream;

public class WideHierarchies {
    static class Loader extends ClassLoader {
        final BiConsumer<String, ClassBuilder> shape;

        Loader(BiConsumer<String, ClassBuilder> shape) { this.shape = shape; }

        /** It takes no lock, and so relies on the VM's. */
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("java.")) return super.loadClass(name, resolve);
            if (findLoadedClass(name) instanceof Class<?> known) return known;
            Thread.yield();
            byte[] bytes = ClassFile.of().build(ClassDesc.of(name), type -> shape.accept(name, type.withFlags(ACC_PUBLIC)));
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static int number(String name) { return Integer.parseInt(name.substring(1)); }

    static void chain(String name, ClassBuilder type) {
        if (number(name) > 0) type.withSuperclass(ClassDesc.of("C" + (number(name) - 1)));
    }

    /** `A` and `B` of each level extend both of the level below, so the paths double with each level. */
    static void lattice(String name, ClassBuilder type) {
        int below = number(name) - 1;
        if (below >= 0) type.withInterfaceSymbols(ClassDesc.of("A" + below), ClassDesc.of("B" + below));
        if (name.startsWith("C")) {
            type.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, c -> c.getstatic(ClassDesc.of(name), "absent", CD_int).return_());
        } else {
            type.withFlags(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT);
        }
    }

    public static void main(String[] args) throws Exception {
        var loader = new Loader(WideHierarchies::chain);
        for (int i = 0; i < 400; i++) loader.loadClass("C" + i);
        Class<?> last = Class.forName("C400", true, loader), middle = loader.loadClass("C200");
        System.out.println(middle.isAssignableFrom(last) + " " + last.isAssignableFrom(middle));

        try { Class.forName("C16", true, new Loader(WideHierarchies::lattice)); } catch (NoSuchFieldError e) { System.out.println(e); }
        try {
            Class.forName("C0", true, new Loader((name, type) -> type.withSuperclass(ClassDesc.of("C" + (number(name) + 1) % 3))));
        } catch (ClassCircularityError e) {
            System.out.println(e);
        }

        var shared = new Loader(WideHierarchies::chain);
        var found = Collections.synchronizedSet(new HashSet<Object>());
        var threads = IntStream.range(0, 4).mapToObj(i -> Thread.ofPlatform().start(() -> {
            try { found.add(Class.forName("C20", true, shared)); } catch (Throwable e) { found.add(e); }
        })).toList();
        for (Thread thread : threads) thread.join();
        System.out.println(found);
    }
}
