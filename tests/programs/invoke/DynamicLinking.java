// Dynamic constants, call sites and handle constants in shapes that javac does not emit.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.util.*;
import java.util.function.*;

public class DynamicLinking {
    static final ClassDesc SELF = ClassDesc.of("DynamicLinking"), MADE = ClassDesc.of("Made"), ABSENT = ClassDesc.of("Absent");
    static final MethodTypeDesc GET = MethodTypeDesc.of(CD_Object);
    static int calls;
    static long wide = 1L << 33;
    private static final String SECRET = String.valueOf("secret");

    static Object constant(Lookup lookup, String name, Class<?> type, Object... arguments) throws Exception {
        calls++;
        return switch (name) {
            case "checked" -> throw new Exception("checked");
            case "error" -> throw new AssertionError("error");
            case "linkage" -> throw new NoSuchFieldError("linkage");
            case "nothing" -> null;
            case "first" -> arguments[0];
            default -> Arrays.stream(arguments).map(a -> a == null ? null : a.getClass().getSimpleName().replaceAll(".*Accessor|Direct.*", "Handle") + ":" + a).toList();
        };
    }

    static Object site(Lookup lookup, String name, MethodType type, Object... arguments) throws Exception {
        Object value = constant(lookup, name, null, arguments);
        return name.equals("list") ? new ConstantCallSite(MethodHandles.constant(Object.class, value)) : value;
    }

    static ConstantDesc dynamic(String name, ClassDesc type, ConstantDesc... arguments) {
        return DynamicConstantDesc.ofNamed(ofConstantBootstrap(SELF, "constant", CD_Object, CD_Object.arrayType()), name, type, arguments);
    }

    static DynamicCallSiteDesc callSite(String name, MethodTypeDesc type, ConstantDesc... arguments) {
        return DynamicCallSiteDesc.of(ofCallsiteBootstrap(SELF, "site", CD_Object, CD_Object.arrayType()), name, type, arguments);
    }

    static String describe(Throwable e) {
        return e == null ? "" : e.toString().replaceAll("(/| @)(0x)?\\p{XDigit}{5,}", "") + " <- " + describe(e.getCause());
    }

    /** Runs the body twice, in a hidden class. */
    static void run(Consumer<CodeBuilder> body, ClassOption... options) throws Exception {
        byte[] bytes = ClassFile.of().build(MADE, type -> type.withMethodBody("get", GET, ACC_STATIC, body.andThen(CodeBuilder::areturn)));
        Lookup made = MethodHandles.lookup().defineHiddenClassWithClassData(bytes, List.of("data"), true, options);
        MethodHandle get = made.findStatic(made.lookupClass(), "get", MethodType.methodType(Object.class));
        calls = 0;
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(String.valueOf(get.invoke()).replaceAll("/0x\\p{XDigit}+", ""));
            } catch (Throwable e) {
                System.out.println(i == 0 ? describe(e) : e.getClass());
            }
        }
        System.out.println(calls + " calls");
    }

    static void load(ConstantDesc constant, ClassOption... options) throws Exception { run(code -> code.ldc(constant), options); }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("checked", "error", "linkage", "nothing")) {
            load(dynamic(name, CD_Object));
            run(code -> code.invokedynamic(callSite(name, GET)));
        }
        load(dynamic("first", CD_String, 1));
        load(dynamic("first", ABSENT, 1));
        load(dynamic("list", CD_Object, 1, 2L, 3f, 4d, "five", CD_int.arrayType(), GET, NULL, dynamic("first", CD_boolean, 1),
                dynamic("first", CD_char, 65), dynamic("first", CD_byte, -1), dynamic("first", CD_long, 7)));
        run(code -> code.ldc(dynamic("first", CD_double, 3)).invokestatic(CD_String, "valueOf", MethodTypeDesc.of(CD_String, CD_double)));
        run(code -> code.ldc(dynamic("nothing", CD_int)).invokestatic(CD_String, "valueOf", MethodTypeDesc.of(CD_String, CD_int)));
        run(code -> code.invokedynamic(callSite("first", GET, "no call site")));
        run(code -> code.invokedynamic(callSite("list", MethodTypeDesc.of(CD_String))));
        run(code -> code.invokedynamic(callSite("list", GET, ABSENT)));
        run(code -> code.invokedynamic(callSite("list", GET, NULL)).invokedynamic(callSite("list", GET, NULL)));
        run(code -> code.invokedynamic(callSite("list", GET, Collections.nCopies(300, "x").toArray(ConstantDesc[]::new))));

        load(MethodTypeDesc.of(ABSENT));
        load(MethodTypeDesc.of(ClassDesc.of("java.lang.StringLatin1")));
        load(MethodHandleDesc.ofField(Kind.STATIC_GETTER, SELF, "wide", CD_long));
        load(MethodHandleDesc.ofField(Kind.GETTER, SELF, "wide", CD_long));
        load(MethodHandleDesc.ofField(Kind.STATIC_GETTER, SELF, "absent", CD_long));
        load(MethodHandleDesc.ofField(Kind.STATIC_GETTER, SELF, "SECRET", CD_String), ClassOption.NESTMATE);
        load(MethodHandleDesc.ofMethod(Kind.STATIC, SELF, "absent", GET));
        load(MethodHandleDesc.ofMethod(Kind.STATIC, MADE, "get", GET));
        load(MethodHandleDesc.ofMethod(Kind.VIRTUAL, CD_MethodHandle, "invokeExact", GET));
        load(MethodHandleDesc.ofMethod(Kind.INTERFACE_STATIC, CD_List, "of", MethodTypeDesc.of(CD_List)));
        load(MethodHandleDesc.ofConstructor(CD_String));

        load(MADE);
        load(MADE.arrayType());
        load(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA_AT, DEFAULT_NAME, CD_String, 0));
        run(code -> code.getstatic(SELF, "SECRET", CD_String), ClassOption.NESTMATE);
        run(code -> code.getstatic(SELF, "SECRET", CD_String));
    }
}
