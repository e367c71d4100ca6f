import java.lang.classfile.*;
import java.lang.instrument.ClassFileTransformer;
import java.util.*;
import java.util.function.IntSupplier;

/// Retransforms classes of the library, whose methods are hot, inlined, precompiled or replaced by intrinsics.
public class Library extends Agent {
    public static final int MARK = 123_456_789;

    /// The method answers 42 if its first `int` is the mark.
    static ClassFileTransformer marking(Class<?> type, String name, String descriptor, int slot) {
        CodeTransform prologue = new CodeTransform() {
            public void atStart(CodeBuilder code) {
                code.iload(slot).loadConstant(MARK).ifThen(Opcode.IF_ICMPEQ, then -> then.loadConstant(42).ireturn());
            }

            public void accept(CodeBuilder code, CodeElement element) {
                code.with(element);
            }
        };
        return transformer(type.getName().replace('.', '/'), (_, bytes) -> rewrite(bytes, ClassTransform.transformingMethodBodies(
            method -> method.methodName().equalsString(name) && method.methodType().equalsString(descriptor), prologue)));
    }

    static int hot(IntSupplier call) {
        int first = call.getAsInt();
        for (int i = 0; i < 30_000; i++) {
            if (call.getAsInt() != first) throw new AssertionError("compiled code disagrees");
        }
        return first;
    }

    static void check(Class<?> type, ClassFileTransformer transformer, IntSupplier call) throws Exception {
        int before = hot(call);
        first.addTransformer(transformer, true);
        first.retransformClasses(type);
        int during = hot(call);
        first.removeTransformer(transformer);
        first.retransformClasses(type);
        System.out.println(type.getName() + ": " + before + " " + during + " " + hot(call));
    }

    public static void main(String[] arguments) throws Exception {
        check(String.class, marking(String.class, "indexOf", "(II)I", 2), () -> "abc".indexOf('b', MARK));
        check(Integer.class, marking(Integer.class, "compare", "(II)I", 0), () -> Integer.valueOf(MARK).compareTo(0));
        check(Math.class, marking(Math.class, "floorMod", "(II)I", 0), () -> Math.floorMod(MARK, 10));
        // It has an intrinsic.
        check(Integer.class, marking(Integer.class, "bitCount", "(I)I", 0), () -> Integer.bitCount(MARK));

        List<Class<?>> all = new ArrayList<>();
        for (Class<?> type : first.getAllLoadedClasses()) {
            if (first.isModifiableClass(type) && type.getName().startsWith("java.lang.")) all.add(type);
        }
        first.retransformClasses(all.toArray(Class[]::new));
        System.out.println(all.contains(Object.class) + " " + new int[0].equals(all) + " " + List.of(1.5, "all").stream().map(each -> each + "!").toList());
    }
}
