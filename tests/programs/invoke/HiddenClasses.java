// A hidden nestmate reads private state and its class data, and has no name to be found by.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.util.List;

public class HiddenClasses {
    private static int secret = 40;

    public static void main(String[] args) throws Throwable {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Spy"), type -> type.withMethodBody("peek",
                MethodTypeDesc.of(CD_int), ClassFile.ACC_STATIC, code -> code
                        .getstatic(ClassDesc.of("HiddenClasses"), "secret", CD_int)
                        .ldc(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA, DEFAULT_NAME, CD_int)).iadd().ireturn()));
        for (var options : new ClassOption[][] {{ClassOption.NESTMATE}, {}}) {
            var lookup = MethodHandles.lookup().defineHiddenClassWithClassData(bytes, 2, true, options);
            Class<?> spy = lookup.lookupClass();
            System.out.println(List.of(spy.isHidden(), spy.getName().startsWith("Spy/"),
                    spy.getNestHost() == HiddenClasses.class, spy.getCanonicalName() == null));
            try {
                System.out.println((int) lookup.findStatic(spy, "peek", MethodType.methodType(int.class)).invokeExact());
                Class.forName(spy.getName());
            } catch (IllegalAccessError | ClassNotFoundException e) {
                System.out.println(e.getClass());
            }
        }
    }
}
