import java.util.List;

/// Method selection (JVMS 5.4.5 and 5.4.6).
public class Selection {
    /// The method that runs when `resolved` is called on an instance of `receiver`. There is one.
    public static JavaMethod choose(JavaClass receiver, JavaMethod resolved) {
        // To do: this is right only if nothing overrides it. Look through receiver.superclasses().
        return resolved;
    }

    /// The methods of superclasses that an instance method overrides, the nearest first.
    public static List<JavaMethod> overridden(JavaMethod method) {
        // To do: this is right only for a method that is new in its class.
        return List.of();
    }
}
