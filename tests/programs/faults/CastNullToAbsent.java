// Null passes a cast to a class that does not exist, since the class is never resolved.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.*;

public class CastNullToAbsent {
    public static void main(String[] args) throws Throwable {
        ClassDesc absent = ClassDesc.of("Absent");
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Caster"), type -> type.withMethodBody("cast",
                MethodTypeDesc.of(CD_int, CD_Object), ClassFile.ACC_STATIC,
                code -> code.aload(0).checkcast(absent).instanceOf(absent).ireturn()));
        var lookup = MethodHandles.lookup();
        var cast = lookup.findStatic(lookup.defineClass(bytes), "cast", MethodType.methodType(int.class, Object.class));
        for (int i = 0; i <= 100; i++) {
            try {
                int result = (int) cast.invokeExact((Object) (i == 99 ? "text" : null));
                if (i % 50 == 0) System.out.println(result);
            } catch (NoClassDefFoundError e) {
                System.out.println(e);
            }
        }
    }
}
