import java.util.ArrayList;
import java.util.List;

/// Leads to the work in Rust, through the natives in tests.rs. They know a method by its class, name and descriptor.
public class Selection {
    public static JavaMethod choose(JavaClass receiver, JavaMethod resolved) {
        return find(receiver, chosen(receiver.mirror(), parts(resolved)));
    }

    public static List<JavaMethod> overridden(JavaMethod method) {
        var methods = new ArrayList<JavaMethod>();
        for (Object[] parts : overriddenBy(parts(method))) {
            methods.add(find(method.holder(), parts));
        }
        return methods;
    }

    private static native Object[] chosen(Class<?> receiver, Object[] resolved);

    private static native List<Object[]> overriddenBy(Object[] method);

    private static Object[] parts(JavaMethod method) {
        return new Object[] {method.holder().mirror(), method.name(), method.descriptor()};
    }

    /// Goes up from a class to the one that declares the method.
    private static JavaMethod find(JavaClass type, Object[] parts) {
        var holder = (Class<?>) parts[0];
        if (type.mirror() == holder) {
            return type.declaredMethod((String) parts[1], (String) parts[2]).orElseThrow();
        }
        var supertypes = new ArrayList<>(type.superclasses().subList(1, type.superclasses().size()));
        supertypes.addAll(type.interfaces());
        for (JavaClass supertype : supertypes) {
            if (holder.isAssignableFrom(supertype.mirror())) {
                return find(supertype, parts);
            }
        }
        throw new IllegalStateException("the answer is in " + holder.getName() + ", which is no supertype of " + type);
    }
}
