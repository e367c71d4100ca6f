/// A method, as its class declares it. There is one for each, so compare them with `==`.
public final class JavaMethod {
    // From table 4.6-A of the JVM specification.
    private static final int PUBLIC = 0x0001;
    private static final int PRIVATE = 0x0002;
    private static final int PROTECTED = 0x0004;
    private static final int STATIC = 0x0008;
    private static final int ABSTRACT = 0x0400;

    private final JavaClass holder;
    private final String name;
    private final String descriptor;
    private final int accessFlags;

    JavaMethod(JavaClass holder, String name, String descriptor, int accessFlags) {
        this.holder = holder;
        this.name = name;
        this.descriptor = descriptor;
        this.accessFlags = accessFlags;
    }

    /// The class or the interface that declares it.
    public JavaClass holder() {
        return holder;
    }

    public String name() {
        return name;
    }

    /// The types of its parameters and its result, such as `(I)Ljava/lang/String;`.
    public String descriptor() {
        return descriptor;
    }

    /// A method that is not public, protected or private is *package-private*.
    public boolean isPublic() {
        return (accessFlags & PUBLIC) != 0;
    }

    public boolean isProtected() {
        return (accessFlags & PROTECTED) != 0;
    }

    public boolean isPrivate() {
        return (accessFlags & PRIVATE) != 0;
    }

    public boolean isStatic() {
        return (accessFlags & STATIC) != 0;
    }

    public boolean isAbstract() {
        return (accessFlags & ABSTRACT) != 0;
    }

    /// Such as `Animal::legs()I`.
    @Override
    public String toString() {
        return holder + "::" + name + descriptor;
    }
}
