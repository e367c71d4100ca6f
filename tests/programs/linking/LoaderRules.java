// What the VM demands of class loaders, and what it tells them.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class LoaderRules {
    static final ClassDesc SHARED = ClassDesc.of("p.Shared"), SERVER = ClassDesc.of("p.Server"), FACE = ClassDesc.of("p.Face");
    static final MethodTypeDesc MAKE = MethodTypeDesc.of(SHARED);
    static final Map<String, byte[]> FILES = new HashMap<>();

    /** Defines the listed classes itself, and leaves the rest to its parent. */
    static class Loader extends ClassLoader {
        final List<String> own;

        Loader(String name, ClassLoader parent, String... own) { super(name, parent); this.own = List.of(own); }

        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

        Class<?> known(String name) { return findLoadedClass(name); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!own.contains(name)) return super.loadClass(name, resolve);
            return known(name) != null ? known(name) : define(name, FILES.get(name));
        }
    }

    static void add(String name, Consumer<ClassBuilder> shape) {
        FILES.put(name, ClassFile.of().build(ClassDesc.of(name), type -> shape.accept(type.withFlags(ACC_PUBLIC))));
    }

    static void addClient(String name, Consumer<CodeBuilder> body) {
        add(name, t -> t.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, body.andThen(CodeBuilder::return_)));
    }

    static ClassBuilder withMake(ClassBuilder type) {
        return type.withMethodBody("make", MAKE, ACC_PUBLIC, c -> c.aconst_null().areturn());
    }

    static void show(Callable<Object> query) {
        try {
            System.out.println(query.call());
        } catch (Throwable e) {
            System.out.println((e + " <- " + e.getCause()).replaceAll(" @(0x)?\\p{XDigit}+", ""));
        }
    }

    static void constraints() {
        add("p.Shared", t -> {});
        add("p.Server", t -> withMake(t).withField("field", SHARED, ACC_PUBLIC | ACC_STATIC)
                .withMethodBody("create", MAKE, ACC_PUBLIC | ACC_STATIC, c -> c.aconst_null().areturn()));
        add("p.Face", t -> t.withFlags(ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT).withMethod("make", MAKE, ACC_PUBLIC | ACC_ABSTRACT, m -> {}));
        addClient("p.Caller", c -> c.invokestatic(SERVER, "create", MAKE));
        addClient("p.FaceCaller", c -> c.aconst_null().invokeinterface(FACE, "make", MAKE));
        addClient("p.Reader", c -> c.getstatic(SERVER, "field", SHARED));
        add("p.Overrider", t -> withMake(t).withSuperclass(SERVER));
        add("p.Implementer", t -> withMake(t).withInterfaceSymbols(FACE));
        for (String client : List.of("p.Caller", "p.FaceCaller", "p.Reader", "p.Overrider", "p.Implementer")) {
            for (boolean isEarly : new boolean[] {true, false}) {
                var parent = new Loader("parent", null, "p.Shared", "p.Server", "p.Face");
                var child = new Loader("child", parent, "p.Shared", client);
                show(() -> parent.loadClass("p.Shared"));
                if (isEarly) show(() -> child.loadClass("p.Shared"));
                show(() -> child.loadClass(client));
                show(() -> Class.forName(client, true, child));
                if (!isEarly) show(() -> child.loadClass("p.Shared"));
            }
        }
    }

    static void definitions() {
        byte[] bytes = FILES.get("p.Shared");
        var loader = new Loader("one", null);
        show(() -> loader.define("p.Other", bytes));
        show(() -> loader.define("p/Shared", bytes));
        show(() -> loader.define(null, Arrays.copyOf(bytes, 20)));
        show(() -> loader.define("p.Shared", new byte[10]));
        show(() -> loader.define(null, bytes));
        show(() -> loader.define(null, bytes));
        add("java.lang.Mine", t -> {});
        show(() -> loader.define(null, FILES.get("java.lang.Mine")));
        show(() -> loader.known("p.Shared") + " " + loader.known("[Lp.Shared;") + " " + loader.known("java.util.List"));
        show(() -> Class.forName("java.util.List", false, loader) == loader.known("java.util.List"));
        show(() -> new ClassLoader() { Object run() { return defineClass(null, bytes, 5, bytes.length); } }.run());
        show(() -> new ClassLoader() {
            Object run() { return defineClass(null, ByteBuffer.allocateDirect(999).put((byte) 0).put(bytes).flip().position(1), null); }
        }.run());
        for (Class<?> answer : new Class<?>[] {null, String.class, int.class}) {
            show(() -> Class.forName("p.Shared", false, new ClassLoader() { public Class<?> loadClass(String name) { return answer; } }));
        }
        show(() -> {
            var other = new Loader("other", null).define(null, bytes);
            return other.getPackage() + " " + other.arrayType().getClassLoader().getName() + " " + other.getModule().isNamed();
        });
    }

    /** A loader that is not parallel capable is locked by the VM. */
    static void locking() throws Exception {
        Class.forName("p.Shared", false, new Loader("locked", null, "p.Shared") {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                System.out.println(name + " " + Thread.holdsLock(this));
                return super.loadClass(name, resolve);
            }
        });
        class Parallel extends ClassLoader {
            static { registerAsParallelCapable(); }
            @Override public Class<?> loadClass(String name) {
                System.out.println(name + " " + Thread.holdsLock(this));
                return String.class;
            }
        }
        Class.forName("java.lang.String", false, new Parallel());
    }

    public static void main(String[] args) throws Exception {
        constraints();
        definitions();
        locking();
    }
}
