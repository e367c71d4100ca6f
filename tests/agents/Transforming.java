import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.instrument.*;
import java.lang.invoke.MethodHandles;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.jar.JarFile;

/// What transformers see and in which order, with two agents, and the rest of `Instrumentation`.
public class Transforming extends Agent {
    static class Chained {
        static String text() {
            return "";
        }
    }

    static class Parent {}

    static class Child extends Parent {}

    static class Nested {}

    static class Broken {}

    /// Appends a letter to the string constant, and says what it was given.
    static ClassFileTransformer appending(String letter) {
        return transformer("Transforming$Chained", (redefined, bytes) -> {
            String text = ClassFile.of().parse(bytes).methods().stream().flatMap(method -> method.code().get().elementStream())
                .filter(element -> element instanceof java.lang.classfile.instruction.ConstantInstruction)
                .map(element -> (String) ((java.lang.classfile.instruction.ConstantInstruction) element).constantValue()).findFirst().get();
            System.out.println("  " + letter + " sees [" + text + "] of " + redefined);
            return replace(bytes, text, text + letter);
        });
    }

    static void order() throws Exception {
        Instrumentation second = ALL.get(1);
        ClassFileTransformer removed = appending("A");
        first.addTransformer(removed, true);
        second.addTransformer(appending("B"), true);
        second.addTransformer(appending("b"));
        first.addTransformer(transformer("Transforming$Chained", (_, _) -> { throw new IllegalStateException(); }));
        first.addTransformer(appending("a"));
        show("loaded", () -> Chained.text());
        first.removeTransformer(removed);
        first.retransformClasses(Chained.class);
        show("retransformed", () -> Chained.text());
        redefine(Chained.class, replace(bytesOf(Chained.class), "", "new "));
        show("redefined", () -> Chained.text());
        first.retransformClasses(Chained.class);
        show("retransformed", () -> Chained.text());
    }

    static class Watcher implements ClassFileTransformer {
        final String label;
        final List<String> seen = new ArrayList<>();

        Watcher(String label) {
            this.label = label;
        }

        @Override
        public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
            if (name == null || name.startsWith("Transforming$") || name.startsWith("boot/") || name.equals("java/util/zip/Adler32") || name.equals("java/sql/Date")) {
                seen.add(name);
                seen.add(module.getName());
                seen.add(loader == null ? "boot" : loader.getName());
                seen.add(domain == null ? "no domain" : "domain");
            }
            if (label.equals("first") && "Transforming$Child".equals(name)) new Nested();
            return "Transforming$Broken".equals(name) ? new byte[3] : null;
        }
    }

    static void sights(String bootJar) throws Exception {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Made"), _ -> {});
        var loader = new ClassLoader("own", null) {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        };
        Watcher one = new Watcher("first"), other = new Watcher("second");
        first.addTransformer(one);
        ALL.get(1).addTransformer(other);
        Class.forName("Transforming$Child");
        new java.util.zip.Adler32();
        new java.sql.Date(0);
        MethodHandles.lookup().defineHiddenClass(bytes, true);
        Class<?> made = loader.define();
        try (JarFile jar = new JarFile(bootJar)) {
            first.appendToBootstrapClassLoaderSearch(jar);
        }
        Class<?> counts = Class.forName("boot.Counts");
        show("appended", () -> counts.getClassLoader() + " " + counts.getPackage() + " " + counts.getModule().isNamed());
        show("bad bytes", () -> Class.forName("Transforming$Broken"));
        first.removeTransformer(one);
        ALL.get(1).removeTransformer(other);
        show("first", () -> one.seen);
        show("second", () -> other.seen);

        made.arrayType();
        List<Class<?>> initiated = List.of(first.getInitiatedClasses(loader));
        List<Class<?>> all = List.of(first.getAllLoadedClasses());
        for (Class<?> type : List.of(made, made.arrayType(), Object.class, Child.class, int[].class, int.class)) {
            show(type.getName(), () -> initiated.contains(type) + " " + all.contains(type));
        }
    }

    /// Wraps a native method of the library, which has not been loaded yet.
    static void prefix() {
        ClassFileTransformer wrapper = transformer("java/util/zip/Deflater", (_, bytes) -> rewrite(bytes, (builder, element) -> {
            if (element instanceof MethodModel method && method.methodName().equalsString("getAdler") && method.code().isEmpty()) {
                MethodTypeDesc type = method.methodTypeSymbol();
                builder.withMethod("$wrapped$getAdler", type, method.flags().flagsMask(), _ -> {});
                builder.withMethodBody("getAdler", type, ClassFile.ACC_STATIC, code -> code
                    .lload(0).invokestatic(ClassDesc.of("java.util.zip.Deflater"), "$wrapped$getAdler", type).bipush(100).iadd().ireturn());
            } else {
                builder.with(element);
            }
        }));
        first.addTransformer(wrapper);
        first.setNativeMethodPrefix(wrapper, "$wrapped$");
        show("a wrapped native", () -> new java.util.zip.Deflater().getAdler());
    }

    public static void main(String[] arguments) throws Exception {
        order();
        sights(arguments[0]);
        prefix();
        show("sizes", () -> first.getObjectSize(new long[10]) + " " + first.getObjectSize(new byte[1]) + " " + first.getObjectSize(1));
        Module base = Object.class.getModule();
        first.redefineModule(base, Set.of(), Map.of(), Map.of("java.util", Set.of(Agent.class.getModule())), Set.of(), Map.of());
        show("opened", () -> ArrayList.class.getDeclaredField("size").trySetAccessible());
    }
}
