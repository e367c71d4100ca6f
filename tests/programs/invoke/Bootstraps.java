// Dynamic constants, a call site that is retargeted once hot, and bootstrap methods that fail.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.Consumer;

public class Bootstraps {
    static final ClassDesc SELF = ClassDesc.of("Bootstraps");
    static final MutableCallSite site = new MutableCallSite(MethodHandles.constant(Object.class, "first"));

    static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        System.out.println(List.of(name, type, Arrays.asList(arguments)));
        if (name.equals("failing")) throw new IllegalStateException(name);
        return type == long.class ? (Object) (1L << 40) : null;
    }

    static CallSite link(MethodHandles.Lookup lookup, String name, MethodType type) {
        System.out.println(List.of(name, type));
        return site;
    }

    static ConstantDesc dynamic(String name, ClassDesc type, ConstantDesc... arguments) {
        var bootstrap = ofConstantBootstrap(SELF, "constant", CD_Object, CD_Object.arrayType());
        return DynamicConstantDesc.ofNamed(bootstrap, name, type, arguments);
    }

    static void check(Consumer<CodeBuilder> body) throws Throwable {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Generated"), type -> type.withMethodBody("run",
                MethodTypeDesc.of(CD_Object), ClassFile.ACC_STATIC, body.andThen(CodeBuilder::areturn)));
        var lookup = MethodHandles.lookup().defineHiddenClass(bytes, true);
        var run = lookup.findStatic(lookup.lookupClass(), "run", MethodType.methodType(Object.class));
        for (int i = 0; i <= 70; i++) {
            if (i == 70) site.setTarget(MethodHandles.constant(Object.class, "second"));
            Object result;
            try {
                result = (Object) run.invokeExact();
            } catch (LinkageError e) {
                result = e.getClass();
            }
            if (i == 0 || i >= 69) System.out.println(result);
        }
    }

    public static void main(String[] args) throws Throwable {
        check(code -> code.invokedynamic(DynamicCallSiteDesc.of(ofCallsiteBootstrap(SELF, "link", CD_CallSite),
                "site", MethodTypeDesc.of(CD_Object))));
        check(code -> code.ldc(dynamic("wide", CD_long, 1, 2f, 3L, 4.0, "five", CD_List, MTD_void,
                dynamic("inner", CD_String))).invokestatic(CD_Long, "valueOf", MethodTypeDesc.of(CD_Long, CD_long)));
        check(code -> code.ldc(dynamic("nothing", CD_String)));
        check(code -> code.ldc(dynamic("failing", CD_String)));
        check(code -> code.ldc(MethodHandleDesc.ofConstructor(CD_String, CD_char.arrayType())));
    }
}
