package siphon.jit;

import java.lang.reflect.Modifier;

/// The modifiers of a field or a method (JVMS 4.5 and 4.6).
///
/// @param bits as in the class file
public record AccessFlags(int bits) {
    /// Whether it has no receiver.
    public boolean isStatic() {
        return Modifier.isStatic(bits);
    }

    /// Whether only its class and the nestmates of that may call it.
    public boolean isPrivate() {
        return Modifier.isPrivate(bits);
    }

    /// Whether no subclass may override it.
    public boolean isFinal() {
        return Modifier.isFinal(bits);
    }

    /// Whether it holds a lock while it runs.
    public boolean isSynchronized() {
        return Modifier.isSynchronized(bits);
    }

    /// Whether it is a field whose reads and writes all threads see in one order.
    public boolean isVolatile() {
        return Modifier.isVolatile(bits);
    }

    /// Whether it is written in another language.
    public boolean isNative() {
        return Modifier.isNative(bits);
    }

    /// Whether it has no body.
    public boolean isAbstract() {
        return Modifier.isAbstract(bits);
    }
}
