// jsr and ret, nested and from a handler, in classes of versions 45 and 49.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.DiscontinuedInstruction.*;
import java.lang.constant.*;

public class Subroutines extends ClassLoader {
    /** Divides 1000 by the argument in a `try`, whose `finally` loops and calls a second subroutine. */
    static void body(CodeBuilder code) {
        Label start = code.newLabel(), end = code.newLabel(), handler = code.newLabel();
        Label outer = code.newLabel(), inner = code.newLabel(), loop = code.newLabel();
        code.iconst_0().istore(1).labelBinding(start).sipush(1000).iload(0).idiv().istore(1).labelBinding(end);
        code.with(JsrInstruction.of(outer)).iload(1).ireturn();
        code.labelBinding(handler).astore(2).with(JsrInstruction.of(Opcode.JSR_W, outer));
        code.aload(2).invokevirtual(CD_Throwable, "getMessage", MethodTypeDesc.of(CD_String));
        code.invokevirtual(CD_String, "length", MethodTypeDesc.of(CD_int)).iload(1).isub().ireturn();
        code.labelBinding(outer).astore(3).bipush(60).istore(4).labelBinding(loop);
        code.with(JsrInstruction.of(inner)).iinc(4, -1).iload(4).ifgt(loop).with(RetInstruction.of(3));
        code.labelBinding(inner).astore(300).iinc(1, 2).with(RetInstruction.of(300));
        code.exceptionCatchAll(start, end, handler);
    }

    public static void main(String[] args) throws Exception {
        for (int version : new int[] {45, 49}) {
            byte[] bytes = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS).build(ClassDesc.of("Old"),
                    type -> type.withVersion(version, 3).withFlags(ClassFile.ACC_PUBLIC).withMethodBody("run",
                            MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                            Subroutines::body));
            var run = new Subroutines().defineClass("Old", bytes, 0, bytes.length).getMethod("run", int.class);
            for (int i = 0; i < 100; i++) {
                Object result = run.invoke(null, i % 4);
                if (i < 4 || i >= 96) System.out.println(result);
            }
        }
    }
}
