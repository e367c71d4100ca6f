// A method with 400 locals, and a loop too long for 16-bit jumps.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;

public class HugeMethod {
    static void body(CodeBuilder code) {
        Label loop = code.newLabel(), end = code.newLabel(), test = code.newLabel();
        for (int slot = 1; slot <= 400; slot++) code.loadConstant(slot).istore(slot);
        code.labelBinding(loop).iload(0).ifgt(test).goto_w(end).labelBinding(test);
        for (int slot = 1; slot < 400; slot++) code.iload(slot).iload(slot + 1).iadd().istore(slot + 1);
        for (int i = 0; i < 30_000; i++) code.nop();
        code.iinc(0, -1).iinc(300, 1000).goto_w(loop).labelBinding(end).iload(400).ireturn();
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Huge"), type -> type.withMethodBody("run",
                MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_STATIC, HugeMethod::body));
        var lookup = MethodHandles.lookup();
        var run = lookup.findStatic(lookup.defineClass(bytes), "run", MethodType.methodType(int.class, int.class));
        for (int iterations : new int[] {0, 1, 120, 2}) System.out.println((int) run.invokeExact(iterations));
    }
}
