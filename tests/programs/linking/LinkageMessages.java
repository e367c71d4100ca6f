// Linkage errors say what went wrong in HotSpot's words.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.util.function.Consumer;

public class LinkageMessages {
    sealed interface Closed permits Only {}
    record Only() implements Closed {}
    static sealed class Shut permits Sole {}
    static final class Sole extends Shut {}
    interface Left { default void run() {} static void tool() {} private void own() {} }
    interface Right { default void run() {} }
    interface Again extends Left { void run(); }
    abstract static class Shape { abstract int area(String unit, long[] scale); }
    static class Guarded { private Guarded() {} private static void inner() {} }

    static final ClassDesc SELF = type("LinkageMessages"), RUNNABLE = type("java.lang.Runnable");
    static final ClassDesc LEFT = SELF.nested("Left"), RIGHT = SELF.nested("Right"), SHAPE = SELF.nested("Shape");
    static final MethodTypeDesc AREA = MethodTypeDesc.of(CD_int, CD_String, CD_long.arrayType());
    static final int FINAL = Integer.parseInt("1");
    private static int secret;
    int instance;

    static ClassDesc type(String name) { return ClassDesc.of(name); }

    static CodeBuilder create(CodeBuilder code, ClassDesc type) {
        return code.new_(type).dup().invokespecial(type, INIT_NAME, MTD_void);
    }

    static String describe(Throwable e) {
        String text = e.toString().replaceAll(" @(0x)?\\p{XDigit}+", "");
        return e.getCause() == null ? text : text + " <- " + describe(e.getCause());
    }

    /** Builds a class that is named after the case, and runs the body as its static method. */
    static void check(String name, ClassDesc parent, Consumer<ClassBuilder> shape, Consumer<CodeBuilder> body) {
        byte[] bytes = ClassFile.of().build(type(name), shape.andThen(type -> type
                .withSuperclass(parent)
                .withMethodBody(INIT_NAME, MTD_void, 0,
                        code -> code.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_())
                .withMethodBody("test", MTD_void, ACC_STATIC, body.andThen(CodeBuilder::return_))));
        try {
            var lookup = MethodHandles.lookup();
            lookup.findStatic(lookup.defineClass(bytes), "test", MethodType.methodType(void.class)).invokeExact();
            System.out.println(name + " runs");
        } catch (Throwable e) {
            System.out.println(name + ": " + describe(e));
        }
    }

    static void use(String name, Consumer<CodeBuilder> body) { check(name, CD_Object, type -> {}, body); }

    static void extend(String name, ClassDesc parent) { check(name, parent, type -> {}, code -> {}); }

    static void declare(String name, Consumer<ClassBuilder> shape) { check(name, CD_Object, shape, code -> {}); }

    static void callOn(String name, Consumer<ClassBuilder> shape, Consumer<CodeBuilder> call) {
        check(name, CD_Object, shape, code -> call.accept(create(code, type(name))));
    }

    static void resolution() {
        use("AbsentClass", c -> c.new_(type("p.Absent")));
        use("AbsentElement", c -> c.ldc(type("p.Absent").arrayType(2)));
        use("AbsentField", c -> c.getstatic(SELF, "secret", CD_String.arrayType()));
        use("AbsentMethod", c -> c.aconst_null().aconst_null().invokestatic(SELF, "absent", AREA));
        use("AbsentConstructor", c -> create(c, CD_Integer));
        use("InstanceField", c -> c.getstatic(SELF, "instance", CD_int));
        use("StaticField", c -> c.aconst_null().getfield(SELF, "FINAL", CD_int));
        use("InstanceMethod", c -> c.invokestatic(CD_Object, "notify", MTD_void));
        use("StaticMethod", c -> c.aconst_null().invokevirtual(SELF, "resolution", MTD_void));
        use("StaticOfInterface", c -> c.aconst_null().invokeinterface(LEFT, "tool", MTD_void));
        use("InterfaceAsClass", c -> c.aconst_null().invokevirtual(RUNNABLE, "run", MTD_void));
        use("ClassAsInterface", c -> c.aconst_null().invokeinterface(CD_String, "run", MTD_void));
        use("StaticWrongTag", c -> c.invokestatic(LEFT, "tool", MTD_void, false));
        use("StaticOtherTag", c -> c.invokestatic(SELF, "resolution", MTD_void, true));
        use("NewAbstract", c -> c.new_(SHAPE));
    }

    static void access() {
        use("PrivateField", c -> c.getstatic(SELF, "secret", CD_int));
        use("PrivateMethod", c -> c.invokestatic(SELF.nested("Guarded"), "inner", MTD_void));
        use("PrivateConstructor", c -> create(c, SELF.nested("Guarded")));
        use("PrivateOfInterface", c -> c.aconst_null().invokeinterface(LEFT, "own", MTD_void));
        use("ProtectedField", c -> c.aconst_null().getfield(type("java.util.AbstractList"), "modCount", CD_int));
        use("ProtectedAbstract", c -> c.aconst_null().invokevirtual(type("java.util.concurrent.RecursiveAction"), "compute", MTD_void));
        use("PackageMethod", c -> c.ldc("").invokevirtual(CD_String, "isLatin1", MethodTypeDesc.of(CD_boolean)));
        use("FinalField", c -> c.iconst_0().putstatic(SELF, "FINAL", CD_int));
        check("OwnFinal", CD_Object, t -> t.withField("f", CD_int, ACC_STATIC | ACC_FINAL),
                c -> c.iconst_0().putstatic(type("OwnFinal"), "f", CD_int));
        use("PackagePrivateClass", c -> c.ldc(type("java.lang.StringLatin1")));
        use("PackagePrivateElement", c -> c.ldc(type("java.lang.StringLatin1").arrayType()));
        use("UnexportedClass", c -> c.ldc(type("jdk.internal.misc.Unsafe")));
    }

    static void selection() {
        use("NotImplementing", c -> c.ldc("text").invokeinterface(RUNNABLE, "run", MTD_void));
        callOn("MissingBody", t -> t.withInterfaceSymbols(RUNNABLE), c -> c.invokeinterface(RUNNABLE, "run", MTD_void));
        callOn("MissingVirtual", t -> t.withInterfaceSymbols(RUNNABLE), c -> c.invokevirtual(type("MissingVirtual"), "run", MTD_void));
        callOn("AbstractAgain", t -> t.withInterfaceSymbols(SELF.nested("Again")), c -> c.invokeinterface(LEFT, "run", MTD_void));
        callOn("TwoDefaults", t -> t.withInterfaceSymbols(LEFT, RIGHT), c -> c.invokeinterface(LEFT, "run", MTD_void));
        callOn("TwoVirtual", t -> t.withInterfaceSymbols(LEFT, RIGHT), c -> c.invokevirtual(type("TwoVirtual"), "run", MTD_void));
        callOn("NotPublic", t -> t.withInterfaceSymbols(RUNNABLE).withMethodBody("run", MTD_void, 0, CodeBuilder::return_),
                c -> c.invokeinterface(RUNNABLE, "run", MTD_void));
        check("MissingArea", SHAPE, t -> {},
                c -> create(c, type("MissingArea")).aconst_null().aconst_null().invokevirtual(SHAPE, "area", AREA));
        check("SuperArea", SHAPE, t -> {},
                c -> create(c, type("SuperArea")).aconst_null().aconst_null().invokespecial(SHAPE, "area", AREA));
        callOn("Unlinked", t -> t.withMethod("call", AREA, ACC_NATIVE, m -> {}),
                c -> c.aconst_null().aconst_null().invokevirtual(type("Unlinked"), "call", AREA));
    }

    static void derivation() {
        extend("FinalParent", CD_String);
        extend("InterfaceParent", RUNNABLE);
        extend("AbsentParent", type("p.Absent"));
        extend("OwnParent", type("OwnParent"));
        extend("SealedParent", SELF.nested("Shut"));
        extend("SealedElsewhere", type("java.nio.ByteBuffer"));
        extend("PackageParent", type("java.util.stream.AbstractPipeline"));
        extend("UnexportedParent", type("jdk.internal.misc.VM"));
        declare("ClassImplemented", t -> t.withInterfaceSymbols(CD_Number));
        declare("PackageInterface", t -> t.withInterfaceSymbols(type("java.util.stream.Sink")));
        declare("UnexportedInterface", t -> t.withInterfaceSymbols(type("sun.nio.ch.Interruptible")));
        declare("NotPermitted", t -> t.withInterfaceSymbols(SELF.nested("Closed")));
        declare("FinalMethod", t -> t.withMethodBody("notify", MTD_void, ACC_PUBLIC, CodeBuilder::return_));
        declare("SealedInterface", t -> t.withInterfaceSymbols(type("java.lang.constant.ConstantDesc")));
        extend("ConcreteParent", type("java.util.TaskQueue"));
        declare("Twice", t -> {});
        declare("Twice", t -> {});
    }

    public static void main(String[] args) {
        resolution();
        access();
        selection();
        derivation();
    }
}
