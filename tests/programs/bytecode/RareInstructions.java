// Legal bytecode that javac never writes.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.util.function.*;

public class RareInstructions extends ClassLoader {
    static final ClassDesc RARE = ClassDesc.of("Rare");

    /** Makes the body into `int applyAsInt(int)`, and prints its results cold and hot. */
    static void check(String name, Consumer<CodeBuilder> body) throws Exception {
        byte[] bytes = ClassFile.of().build(RARE, type -> type.withFlags(ClassFile.ACC_PUBLIC)
                .withInterfaceSymbols(ClassDesc.of("java.util.function.IntUnaryOperator"))
                .withField("z", CD_boolean, 0).withField("b", CD_byte, ClassFile.ACC_STATIC)
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("narrow", MethodTypeDesc.of(CD_byte, CD_int), ClassFile.ACC_STATIC,
                        code -> code.iload(0).ireturn())
                .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_PUBLIC,
                        body.andThen(CodeBuilder::ireturn)));
        Class<?> rare = new RareInstructions().defineClass("Rare", bytes, 0, bytes.length);
        var operator = (IntUnaryOperator) rare.getConstructor().newInstance();
        var row = new StringBuilder(name);
        for (int i = 0; i < 70; i++) {
            int result = operator.applyAsInt(200 + i % 2);
            if (i < 2 || i >= 68) row.append(' ').append(result);
        }
        System.out.println(row);
    }

    /** Folds the top ints of the stack into one, so that their order shows. */
    static CodeBuilder fold(CodeBuilder code, int count) {
        for (int i = 1; i < count; i++) code.bipush(10).imul().iadd();
        return code;
    }

    public static void main(String[] args) throws Exception {
        check("swap", c -> c.nop().iload(1).aload(0).swap().iconst_3().swap().isub().swap().pop());
        check("dup_x2", c -> c.iload(1).i2l().iconst_3().dup_x2().i2l().lsub().l2i().imul());
        check("dup2_x1", c -> fold(c.iload(1).iconst_2().iconst_3().dup2_x1(), 5));
        check("dup2_x2 ints", c -> fold(c.iload(1).iconst_2().iconst_3().iconst_4().dup2_x2().dup2().pop2(), 6));
        check("dup2_x2 longs", c -> c.iload(1).i2l().ldc(7L).dup2_x2().lsub().lmul().l2i());
        check("dup2_x2 mixed", c -> fold(c.ldc(2.5).iload(1).iconst_4().dup2_x2().isub().i2d().dmul().d2i(), 3));
        check("wide", c -> c.iload(1).istore(300).iinc(300, -30000).ldc(5L).lstore(301).ldc(1.5).dstore(303)
                .fconst_2().fstore(305).ldc("abc").astore(306).aload(306).pop()
                .iload(300).lload(301).l2i().iadd().i2d().dload(303).dmul().d2f().fload(305).fmul().f2i());
        check("narrow return", c -> c.iload(1).invokestatic(RARE, "narrow", MethodTypeDesc.of(CD_byte, CD_int)));
        check("narrow field", c -> c.aload(0).iload(1).putfield(RARE, "z", CD_boolean).iload(1)
                .putstatic(RARE, "b", CD_byte).aload(0).getfield(RARE, "z", CD_boolean)
                .getstatic(RARE, "b", CD_byte).imul());
        check("narrow element", c -> c.iconst_1().newarray(TypeKind.BOOLEAN).dup().iconst_0().iload(1).bastore()
                .iconst_0().baload());
        check("loop with two entries", c -> {
            Label first = c.newLabel(), second = c.newLabel();
            c.iconst_1().iload(1).iconst_1().iand().branch(Opcode.IFNE, second);
            c.labelBinding(first).iconst_3().imul().labelBinding(second).iload(1).iadd();
            c.iinc(1, -1).iload(1).ifgt(first).iconst_1().iadd();
        });
        check("handler before its range", c -> {
            Label handler = c.newLabel(), start = c.newLabel(), end = c.newLabel();
            c.branch(Opcode.GOTO_W, start).labelBinding(handler).pop().iinc(1, 1).labelBinding(start);
            c.sipush(999).iload(1).iconst_1().iand().idiv().labelBinding(end).iload(1).iadd();
            c.exceptionCatchAll(start, end, handler);
        });
        check("locks released out of order", c -> c.aload(0).monitorenter().ldc("lock").monitorenter()
                .aload(0).monitorexit().ldc("lock").monitorexit().iload(1));
    }
}
