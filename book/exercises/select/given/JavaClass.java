import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// A class or an interface, with what selection needs to know of it. There is one for each, so compare them with `==`.
public final class JavaClass {
    private final Class<?> mirror;
    private final boolean isInterface;
    private final List<JavaClass> superclasses;
    private final List<JavaClass> interfaces;
    private final List<JavaMethod> methods = new ArrayList<>();

    public JavaClass(Class<?> mirror, boolean isInterface, Optional<JavaClass> superclass, List<JavaClass> interfaces) {
        var superclasses = new ArrayList<>(List.of(this));
        if (superclass.isPresent()) {
            superclasses.addAll(superclass.get().superclasses);
        }
        this.mirror = mirror;
        this.isInterface = isInterface;
        this.superclasses = List.copyOf(superclasses);
        this.interfaces = List.copyOf(interfaces);
    }

    /// Adds a method, while the class is being described.
    public JavaMethod declare(String name, String descriptor, int accessFlags) {
        methods.add(new JavaMethod(this, name, descriptor, accessFlags));
        return methods.getLast();
    }

    /// The class that this describes.
    public Class<?> mirror() {
        return mirror;
    }

    /// Such as `java.util`. Here all the classes of a package have the same loader, so its name is enough.
    public String packageName() {
        String name = mirror.getName();
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    public boolean isInterface() {
        return isInterface;
    }

    /// This class itself, its superclass, and so on up to `Object`.
    public List<JavaClass> superclasses() {
        return superclasses;
    }

    /// Only those that its own `implements` names, or for an interface its `extends`.
    public List<JavaClass> interfaces() {
        return interfaces;
    }

    /// Whether it is the other, or extends or implements that, however indirectly.
    public boolean isSubtypeOf(JavaClass other) {
        for (JavaClass type : superclasses) {
            if (type == other) {
                return true;
            }
            for (JavaClass implemented : type.interfaces) {
                if (implemented.isSubtypeOf(other)) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Those that it declares, with the static and the private ones, and none that it inherits.
    public List<JavaMethod> methods() {
        return Collections.unmodifiableList(methods);
    }

    /// One of [#methods].
    public Optional<JavaMethod> declaredMethod(String name, String descriptor) {
        for (JavaMethod method : methods) {
            if (method.name().equals(name) && method.descriptor().equals(descriptor)) {
                return Optional.of(method);
            }
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return mirror.getName();
    }
}
