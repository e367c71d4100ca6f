import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Method selection (JVMS 5.4.5 and 5.4.6).
public class Selection {
    /// The method that runs when `resolved` is called on an instance of `receiver`. There is one.
    public static JavaMethod choose(JavaClass receiver, JavaMethod resolved) {
        if (resolved.isPrivate()) {
            return resolved;
        }
        for (JavaMethod method : namesakes(receiver.superclasses(), resolved)) {
            if (resolved.holder().isInterface() || method == resolved || overridden(method).contains(resolved)) {
                return method;
            }
        }
        return defaultMethod(receiver, resolved);
    }

    /// The methods of superclasses that an instance method overrides, the nearest first.
    public static List<JavaMethod> overridden(JavaMethod method) {
        if (method.isPrivate()) {
            return List.of();
        }
        var overridden = new ArrayList<JavaMethod>();
        // It overrides whatever those do that it overrides, so their packages count as well as its own.
        var packages = new ArrayList<>(List.of(method.holder().packageName()));
        for (JavaMethod above : namesakes(method.holder().superclasses(), method)) {
            String itsPackage = above.holder().packageName();
            if (above != method && (above.isPublic() || above.isProtected() || packages.contains(itsPackage))) {
                overridden.add(above);
                packages.add(itsPackage);
            }
        }
        return overridden;
    }

    private static JavaMethod defaultMethod(JavaClass receiver, JavaMethod resolved) {
        var interfaces = new LinkedHashSet<JavaClass>();
        for (JavaClass type : receiver.superclasses()) {
            addInterfaces(type, interfaces);
        }
        List<JavaMethod> candidates = namesakes(interfaces, resolved);
        for (JavaMethod method : candidates) {
            if (!method.isAbstract() && isMostSpecific(method, candidates)) {
                return method;
            }
        }
        throw new AbstractMethodError(receiver + " does not implement " + resolved);
    }

    private static void addInterfaces(JavaClass type, Set<JavaClass> interfaces) {
        for (JavaClass implemented : type.interfaces()) {
            if (interfaces.add(implemented)) {
                addInterfaces(implemented, interfaces);
            }
        }
    }

    private static boolean isMostSpecific(JavaMethod method, List<JavaMethod> candidates) {
        for (JavaMethod other : candidates) {
            if (other != method && other.holder().isSubtypeOf(method.holder())) {
                return false;
            }
        }
        return true;
    }

    /// The methods of these types that have the name and descriptor of another, and take part in overriding.
    private static List<JavaMethod> namesakes(Iterable<JavaClass> types, JavaMethod like) {
        var namesakes = new ArrayList<JavaMethod>();
        for (JavaClass type : types) {
            JavaMethod method = type.declaredMethod(like.name(), like.descriptor()).orElse(null);
            if (method != null && !method.isStatic() && !method.isPrivate()) {
                namesakes.add(method);
            }
        }
        return namesakes;
    }
}
