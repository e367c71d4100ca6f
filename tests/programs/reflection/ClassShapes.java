// What reflection says of every shape of class.
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class ClassShapes {
    sealed interface Tree<T> permits Node, Empty {}
    record Node<T>(T value, List<? extends Tree<T>>... children) implements Tree<T> {}
    enum Empty implements Tree<Object> { ONE { }, TWO }
    protected abstract class Inner { }
    private @interface Mark { int[] value() default {1, 2}; }
    static class Many {
        Many() {}
        Many(int a) {}
        public Many(String b) {}
        private Many(long c, long d) throws Exception {}
        public Many(char e) {}
        void over() {}
        void over(int a) {}
        void over(String a) {}
        long z; static byte y; Object x; volatile int w;
    }
    static final Object FIELD = new Object() {};

    static String sorted(Object[] items) {
        return items == null ? "null" : Arrays.stream(items).map(String::valueOf).sorted().toList().toString();
    }

    static void describe(Class<?> type) {
        Object[] facts = {
            type.getName(), type.getSimpleName(), type.getCanonicalName(), type.descriptorString(), type.getPackageName(),
            type.getModifiers(), type.accessFlags(), type.toGenericString(), type.getGenericSuperclass(),
            Arrays.toString(type.getGenericInterfaces()), type.getDeclaringClass(), type.getEnclosingClass(),
            type.getEnclosingMethod(), type.getEnclosingConstructor(), type.getNestHost(), type.getNestMembers().length,
            Arrays.toString(type.getDeclaredClasses()), Arrays.toString(type.getPermittedSubclasses()),
            Arrays.toString(type.getRecordComponents()), type.isHidden(), type.isRecord(), type.isSynthetic(),
            type.isAnonymousClass(), type.getModule().getName(), type.getProtectionDomain().getCodeSource() == null,
            type.getSigners(), type.desiredAssertionStatus(), Arrays.toString(type.getDeclaredFields()),
            sorted(type.getDeclaredConstructors()), sorted(type.getDeclaredMethods()), type.getAnnotations().length,
        };
        System.out.println(Arrays.toString(facts).replaceAll("0x\\p{XDigit}+", "0x"));
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        int captured = args.length;
        Runnable lambda = () -> System.out.print(captured);
        for (Class<?> type : List.of(int.class, void.class, long[][].class, Tree.class, Node.class, Empty.class, Empty.ONE.getClass(),
                Inner.class, Inner[].class, Mark.class, Mark[].class, Many.class, FIELD.getClass(), Local.class, lambda.getClass(),
                lambda.getClass().arrayType(), Runnable.class, ClassShapes.class)) {
            describe(type);
        }
        System.out.println(Arrays.toString(Node.class.getDeclaredConstructors()[0].getParameters()));
        for (Class<?> type : List.of(Class.class, Thread.class, Module.class, Class.forName("java.lang.invoke.MemberName"))) {
            System.out.println(Arrays.stream(type.getDeclaredFields()).map(Field::getName).toList());
        }
        System.out.println(String.class.getPackage() + " " + Arrays.stream(Package.getPackages()).anyMatch(p -> p.getName().equals("java.util")));
    }
}
