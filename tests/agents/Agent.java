import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.*;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.constant.ConstantDesc;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;

/// Hands its `Instrumentation` to the programs, with a few ways to make class files.
public class Agent {
    public static final List<Instrumentation> ALL = new ArrayList<>();
    public static Instrumentation first;

    public static void premain(String options, Instrumentation instrumentation) {
        System.out.println("premain " + options + " on " + Thread.currentThread().getName());
        ALL.add(instrumentation);
        first = ALL.getFirst();
    }

    public static void agentmain(String options, Instrumentation instrumentation) {
        premain("of the launcher [" + options + "]", instrumentation);
    }

    interface Action {
        Object run() throws Throwable;
    }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable thrown) {
            System.out.println(label + " throws " + thrown);
        }
    }

    static byte[] bytesOf(Class<?> type) {
        try (var stream = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return stream.readAllBytes();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /// The constant pool is made anew, so no index stays what it was.
    static byte[] rewrite(byte[] bytes, ClassTransform transform) {
        var files = ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL);
        return files.transformClass(files.parse(bytes), ((ClassTransform) new ClassTransform() {
            public void atStart(ClassBuilder builder) {
                builder.constantPool().longEntry(System.nanoTime());
            }

            public void accept(ClassBuilder builder, ClassElement element) {
                builder.with(element);
            }
        }).andThen(transform));
    }

    static byte[] replace(byte[] bytes, ConstantDesc from, ConstantDesc to) {
        return rewrite(bytes, ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof ConstantInstruction constant && from.equals(constant.constantValue())) {
                code.loadConstant(to);
            } else {
                code.with(element);
            }
        }));
    }

    static String redefine(Class<?> type, byte[] bytes) throws Exception {
        first.redefineClasses(new ClassDefinition(type, bytes));
        return "done";
    }

    interface Change {
        byte[] apply(Class<?> redefined, byte[] bytes);
    }

    static ClassFileTransformer transformer(String wanted, Change change) {
        return new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
                return wanted.equals(name) ? change.apply(redefined, bytes) : null;
            }
        };
    }
}
