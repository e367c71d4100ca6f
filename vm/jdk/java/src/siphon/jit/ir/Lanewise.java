package siphon.jit.ir;

/// An operation that is done in each lane. Its arguments are vectors of one type, unless the comment says otherwise.
public enum Lanewise {
    /// `(scalar)`: the same in each lane.
    SPLAT,
    /// `()`: 0 in the first lane, 1 in the next, and so on.
    INDICES,
    /// A primitive cast.
    CONVERT,
    /// `+`
    ADD,
    /// `-`
    SUBTRACT,
    /// `*`
    MULTIPLY,
    /// `/`
    DIVIDE,
    /// `(vector, int)`: `<<`
    SHIFT_LEFT,
    /// `(vector, int)`: `>>`
    SHIFT_RIGHT,
    /// `(vector, int)`: `>>>`
    SHIFT_RIGHT_UNSIGNED,
    /// `&`
    AND,
    /// `|`
    OR,
    /// `^`
    XOR,
    /// Unary minus.
    NEGATE,
    /// `Math.min`
    MINIMUM,
    /// `Math.max`
    MAXIMUM,
    /// `Math.abs`
    ABSOLUTE,
    /// `Math.sqrt`
    SQUARE_ROOT,
    /// `Math.floor`
    FLOOR,
    /// `Math.ceil`
    CEILING,
    /// `Math.rint`
    NEAREST,
    /// `Integer.bitCount`
    BIT_COUNT,
    /// `==`, as a mask: all bits are set where it holds, and none elsewhere.
    EQUAL,
    /// `<`, as a mask.
    LESS,
    /// `<=`, as a mask.
    LESS_OR_EQUAL,
    /// `(mask, ifTrue, ifFalse)`
    SELECT
}
