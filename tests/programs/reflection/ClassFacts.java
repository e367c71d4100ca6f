// What a Class tells about itself, for every kind of class.
import java.lang.reflect.Modifier;
import java.util.*;

public class ClassFacts {
    sealed interface Shape permits Square, Kind {}
    record Square(int side, List<String> tags) implements Shape {}
    enum Kind implements Shape { PLAIN, FANCY {} }
    protected abstract class Inner<T extends Comparable<T>> extends AbstractList<T[]> implements RandomAccess {}

    public static void main(String[] args) {
        class Local {}
        Class<?>[] classes = {
            int.class, void.class, long[][].class, Inner[].class, Object.class, Map.Entry.class, Shape.class,
            Square.class, Kind.class, Kind.FANCY.getClass(), Inner.class, Local.class, new Object() {}.getClass()
        };
        for (Class<?> c : classes) {
            System.out.println(Arrays.deepToString(new Object[] {
                c.getName(), c.getSimpleName(), c.getCanonicalName(), c.toGenericString(), c.descriptorString(),
                Modifier.toString(c.getModifiers()), c.getGenericSuperclass(), c.getInterfaces(),
                c.getComponentType(), c.getDeclaringClass(), c.getEnclosingMethod(), c.getNestHost(),
                c.getPermittedSubclasses(), c.getRecordComponents(), c.getEnumConstants(), c.getModule().getName(),
                c.getPackageName(), c.getClassLoader() == null, Shape.class.isAssignableFrom(c),
                Object[].class.isAssignableFrom(c), c.isInstance(Kind.FANCY)
            }));
        }
        System.out.println(ClassFacts.class.getDeclaredClasses().length);
        System.out.println(ClassFacts.class.getNestMembers().length);
    }
}
