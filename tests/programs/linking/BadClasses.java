// Malformed and ill-typed classes are refused, by type checking and by type inference.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.util.*;
import java.util.function.Consumer;

public class BadClasses extends ClassLoader {
    static byte[] build(int version, Consumer<CodeBuilder> body) {
        return ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(ClassDesc.of("Bad"), type -> type
                .withVersion(version, 0)
                .withMethodBody("run", MethodTypeDesc.of(CD_int, CD_Object, CD_long), ACC_STATIC, body));
    }

    static String link(byte[] bytes) {
        var loader = new BadClasses();
        try {
            loader.defineClass(null, bytes, 0, bytes.length);
            Class.forName("Bad", true, loader);
            return "accepted";
        } catch (LinkageError | ClassNotFoundException e) {
            return e.getClass().getSimpleName();
        }
    }

    static void check(String name, Consumer<CodeBuilder> body) {
        System.out.println(List.of(name, link(build(49, body)), link(build(69, body))));
    }

    public static void main(String[] args) {
        check("sound", c -> c.iconst_0().ireturn());
        check("reference as int", c -> c.aload(0).ireturn());
        check("int as reference", c -> c.iconst_1().arraylength().ireturn());
        check("half of a long", c -> c.iload(2).ireturn());
        check("long split by pop", c -> c.lload(1).pop().ireturn());
        check("unset local", c -> c.iload(3).ireturn());
        check("wrong return", c -> c.return_());
        check("falls off the end", c -> c.nop());
        check("wrong receiver", c -> c.aload(0).getfield(CD_Integer, "value", CD_int).ireturn());
        check("wrong array", c -> c.iconst_1().newarray(TypeKind.BYTE).iconst_0().iaload().ireturn());
        check("throws a string", c -> c.ldc("text").athrow());
        check("not constructed", c -> c.new_(CD_Object).checkcast(CD_String).iconst_0().ireturn());
        check("branch without a frame", c -> c.iconst_0().ifThen(CodeBuilder::nop).iconst_0().ireturn());

        byte[] sound = build(69, c -> c.iconst_0().ireturn());
        var outcomes = new TreeMap<String, Integer>();
        for (int length = 0; length < sound.length + 3; length++) {
            outcomes.merge(link(Arrays.copyOf(sound, length)), 1, Integer::sum);
        }
        System.out.println(outcomes);
        // The magic number, the two versions, the size of the constant pool and its first tag.
        for (int offset : new int[] {0, 5, 7, 8, 10}) {
            byte[] damaged = sound.clone();
            damaged[offset] = 99;
            System.out.println(link(damaged));
        }
    }
}
