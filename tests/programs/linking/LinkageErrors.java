// Classes that no longer fit together fail with the error that the JVMS names, each time they are used.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.util.function.Consumer;

public class LinkageErrors {
    sealed interface Closed permits Only {}
    record Only() implements Closed {}
    interface Left { default void run() {} }
    interface Right { default void run() {} }

    static final ClassDesc SELF = ClassDesc.of("LinkageErrors"), RUNNABLE = ClassDesc.of("java.lang.Runnable");
    static final ClassDesc LEFT = SELF.nested("Left"), RIGHT = SELF.nested("Right");
    static final int FINAL = Integer.parseInt("1");
    private static int secret;
    int instance;

    static ClassDesc type(String name) { return ClassDesc.of(name); }

    static CodeBuilder create(CodeBuilder code, ClassDesc type) {
        return code.new_(type).dup().invokespecial(type, INIT_NAME, MTD_void);
    }

    /** Builds a class that is named after the case, and runs the body as its static method. */
    static void check(String name, Consumer<ClassBuilder> shape, Consumer<CodeBuilder> body) {
        byte[] bytes = ClassFile.of().build(type(name), shape.andThen(type -> type
                .withMethodBody(INIT_NAME, MTD_void, 0,
                        code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("test", MTD_void, ACC_STATIC, body.andThen(CodeBuilder::return_))));
        MethodHandle test = null;
        var row = new StringBuilder(name);
        for (int i = 0; i < 60; i++) {
            try {
                var lookup = MethodHandles.lookup();
                if (i == 0) test = lookup.findStatic(lookup.defineClass(bytes), "test", MethodType.methodType(void.class));
                if (test != null) test.invokeExact();
            } catch (Throwable e) {
                if (i % 59 == 0) row.append(' ').append(e.getClass().getSimpleName());
            }
        }
        System.out.println(row);
    }

    static void use(String name, Consumer<CodeBuilder> body) { check(name, type -> {}, body); }

    static void declare(String name, Consumer<ClassBuilder> shape) { check(name, shape, code -> {}); }

    public static void main(String[] args) {
        use("AbsentClass", c -> c.new_(type("Absent")));
        use("AbsentField", c -> c.getstatic(SELF, "secret", CD_long));
        use("AbsentMethod", c -> c.invokestatic(SELF, "absent", MTD_void));
        use("PrivateField", c -> c.getstatic(SELF, "secret", CD_int));
        use("FinalField", c -> c.iconst_0().putstatic(SELF, "FINAL", CD_int));
        use("InstanceField", c -> c.getstatic(SELF, "instance", CD_int));
        use("InstanceMethod", c -> c.invokestatic(CD_Object, "notify", MTD_void));
        use("InterfaceAsClass", c -> c.aconst_null().invokevirtual(RUNNABLE, "run", MTD_void));
        use("NotImplementing", c -> c.ldc("text").invokeinterface(RUNNABLE, "run", MTD_void));
        use("NewInterface", c -> c.new_(RUNNABLE));
        use("PackagePrivateClass", c -> c.ldc(type("java.lang.StringLatin1")));
        use("UnexportedClass", c -> c.ldc(type("jdk.internal.misc.Unsafe")));
        check("MissingBody", t -> t.withInterfaceSymbols(RUNNABLE),
                c -> create(c, type("MissingBody")).invokeinterface(RUNNABLE, "run", MTD_void));
        check("TwoDefaults", t -> t.withInterfaceSymbols(LEFT, RIGHT),
                c -> create(c, type("TwoDefaults")).invokeinterface(LEFT, "run", MTD_void));
        declare("FinalParent", t -> t.withSuperclass(CD_String));
        declare("InterfaceParent", t -> t.withSuperclass(RUNNABLE));
        declare("ClassAsInterface", t -> t.withInterfaceSymbols(CD_Number));
        declare("AbsentParent", t -> t.withSuperclass(type("Absent")));
        declare("OwnParent", t -> t.withSuperclass(type("OwnParent")));
        declare("NotPermitted", t -> t.withInterfaceSymbols(SELF.nested("Closed")));
        declare("FinalMethod", t -> t.withMethodBody("notify", MTD_void, ACC_PUBLIC, CodeBuilder::return_));
    }
}
