import siphon.jit.Kind;

/// What a slot holds.
public enum Type {
    /// Nothing yet, the second half of a long or a double, or different types on different paths.
    UNUSABLE,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    /// A reference that is always null.
    NULL,
    /// A reference that is never null.
    OBJECT,
    /// A reference that may be either.
    REFERENCE;

    public static Type of(Kind kind) {
        return switch (kind) {
            case INT -> INT;
            case LONG -> LONG;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case REFERENCE -> REFERENCE;
        };
    }

    /// Whether a value of this type takes a second slot.
    public boolean isWide() {
        return this == LONG || this == DOUBLE;
    }

    public boolean isReference() {
        return this == NULL || this == OBJECT || this == REFERENCE;
    }
}
