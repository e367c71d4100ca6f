package siphon.jit.ir;

import java.util.Optional;
import siphon.jit.BasicType;
import siphon.jit.BoxCache;
import siphon.jit.ClassId;
import siphon.jit.Condition;
import siphon.jit.ImplicitException;
import siphon.jit.Operator;
import siphon.jit.Reason;

/// What a node does. Each comment starts with the node's arguments, if it has any. Two equal ops do the same.
public sealed interface Op {
    /// A block's parameter, whose value the jump supplies. It is in no block's body.
    record Parameter() implements Op {}

    /// A number or null, which [Graph#constant] makes.
    ///
    /// @param bits an int has its sign extended, and a float or a double is its raw bits
    record Constant(long bits) implements Op {}

    /// A constant object. Different roots hold different objects.
    ///
    /// @param root the address of the word that holds it
    record Root(int root) implements Op {}

    /// `(fields...)`: an object that was never allocated. Only states use it.
    ///
    /// @param shape the number of what the graph knows of its class and its fields
    record Virtual(int shape) implements Op {}

    /// `(left, right)`. A divisor has been checked.
    ///
    /// @param operator what it computes
    record Binary(Operator operator) implements Op {}

    /// `(value)`: unary minus.
    record Negate() implements Op {}

    /// `(value)`: a primitive cast.
    ///
    /// @param to the type of the result
    record Convert(BasicType to) implements Op {}

    /// `(left, right)`: -1, 0 or 1.
    ///
    /// @param nan the result if an operand is not a number
    record Compare(int nan) implements Op {}

    /// `(left, right)`: 1 or 0.
    ///
    /// @param condition when it is 1
    record Test(Condition condition) implements Op {}

    /// `(left, right)`: likewise, for unsigned less-than.
    record Below() implements Op {}

    /// `(condition, ifTrue, ifFalse)`: one of the two.
    record Select() implements Op {}

    /// `(object)`: its class record, or zero for null.
    record ClassOf() implements Op {}

    /// `(array)`: the number of its elements, or zero for null.
    record Length() implements Op {}

    /// `(object)`: 1 if it is of a class or a subtype, or else 0. Null gives 0.
    ///
    /// @param type that class
    record InstanceOf(ClassId type) implements Op {}

    /// `(classRecord)`: the `java.lang.Class`.
    record Mirror() implements Op {}

    /// Whether this thread may use a class. Compiled code never goes on if not, so the answer does not change.
    ///
    /// @param type that class
    record IsInitialized(ClassId type) implements Op {}

    /// `(object)` or `(array, index)`. A static field's object is null.
    ///
    /// @param place what it reads
    record Load(Place place) implements Op {}

    /// Like a load, and then the value, which has been narrowed.
    ///
    /// @param place what it writes
    record Store(Place place) implements Op {}

    /// An object whose fields are all zero. No constructor has run.
    ///
    /// @param type its class
    record New(ClassId type) implements Op {}

    /// `(length)`: an array of zeros.
    ///
    /// @param type the array's class
    /// @param element how its elements are stored
    record NewArray(ClassId type, BasicType element) implements Op {}

    /// `(lengths...)`: an array of arrays.
    ///
    /// @param type the whole array's class
    record NewMultiArray(ClassId type) implements Op {}

    /// `(mirror)`: the record of the class of arrays of it, or zero if there is none yet.
    record ArrayClass() implements Op {}

    /// `(classRecord, length)`: an array of zeros.
    record NewAnyArray() implements Op {}

    /// `(array)`: a copy.
    ///
    /// @param element how its elements are stored
    record CloneArray(BasicType element) implements Op {}

    /// `(value)`: what `valueOf` gives.
    ///
    /// @param type the box's class
    /// @param basicType that of the value
    /// @param offset of the value in the box
    /// @param cache where `valueOf` looks first
    record Box(ClassId type, BasicType basicType, int offset, Optional<BoxCache> cache) implements Op {}

    /// `(first, second)`: an exception with these details.
    ///
    /// @param exception which
    record NewException(ImplicitException exception) implements Op {}

    /// `(object)`: takes its lock.
    record Lock() implements Op {}

    /// `(object)`: releases its lock. Only with a state can it fail.
    record Unlock() implements Op {}

    /// Releases the compiled method's own lock.
    record UnlockMethod() implements Op {}

    /// `(object)`: does nothing but use it.
    record KeepAlive() implements Op {}

    /// `(condition)`: may deoptimize. With a second argument, it only applies if that is not zero or null.
    ///
    /// @param expected the condition's truth with which the code goes on
    /// @param reason why it leaves otherwise
    record Guard(boolean expected, Reason reason) implements Op {}

    /// `(array, value)`: deoptimizes if `aastore` would throw. A third argument is the record of a class of arrays that
    /// surely take the value.
    record CheckStore() implements Op {}

    /// Starts each loop, and lets other threads run. It says which bets on the loop have not been lost.
    ///
    /// @param mayHoist whether a check that is the same in each iteration may be made once, before the loop
    /// @param mayPredictRange whether the counter's range may be checked before the loop, to drop bounds checks
    /// @param mayBeShort whether the loop may be taken to end soon enough to need no poll inside
    record Poll(boolean mayHoist, boolean mayPredictRange, boolean mayBeShort) implements Op {}

    /// `(ticks)`: one poll for a whole loop.
    record Charge() implements Op {}

    /// `(classRecord)`: leaves a receiver's class for the VM to sample.
    ///
    /// @param cell the address of the word that it is stored in
    record Watch(int cell) implements Op {}

    /// `(operands...)`: the method record for a call, or zero.
    ///
    /// @param callSite the number of what the graph knows of the call
    record Target(int callSite) implements Op {}

    /// `(methodRecord, arguments...)`: calls a method.
    ///
    /// @param sequence how it is written
    /// @param onThrow what happens if it ends with an exception
    record Call(Sequence sequence, OnThrow onThrow) implements Op {
        /// Which code a call is written as.
        public enum Sequence {
            /// Through the method record, to whatever code the method has by then.
            PLAIN,
            /// Of the function being compiled.
            RECURSIVE,
            /// Through a `MemberName`, whose method may have a result that is not wanted.
            IGNORING_RESULT
        }

        /// What happens if a call ends with an exception.
        public enum OnThrow {
            /// There is no handler.
            PROPAGATE,
            /// A bet that it never does. The interpreter then finds the handler.
            DEOPTIMIZE,
            /// [Threw] comes next.
            CONTINUE
        }
    }

    /// Whether the call just before did not return normally.
    record Threw() implements Op {}

    /// Stops the exception in flight, and gives it.
    record Catch() implements Op {}

    /// `(exception)`: deoptimizes, and has the interpreter throw it.
    record Rethrow() implements Op {}

    /// `(arguments...)`: a method that compiled code does itself. With a state, it deoptimizes in the cases that it does not
    /// cover.
    ///
    /// @param row which method
    record Intrinsic(siphon.jit.Intrinsic row) implements Op {}

    /// `(arguments...)`: gives a vector. Only the pass `vectorize` makes those, and no state has one in it.
    ///
    /// @param operation what is done in each lane
    /// @param lanes those of the result
    record Vector(Lanewise operation, Lanes lanes) implements Op {}

    /// `(vector)`: one of its lanes.
    ///
    /// @param lane which, from 0
    record Lane(int lane) implements Op {}

    /// `(array, index)`: the elements from that one on.
    ///
    /// @param lanes their type and number
    record LoadVector(Lanes lanes) implements Op {}

    /// Like a load of a vector, and then the vector.
    ///
    /// @param lanes the type and number of the elements that it writes
    record StoreVector(Lanes lanes) implements Op {}

    /// Whether its result depends on its arguments alone, and it does nothing else. It may still rely on a test, as a
    /// division does.
    default boolean isPure() {
        return Graph.isPure(this);
    }

    /// Whether it is pure and relies on no test, so that it may move to wherever its arguments are defined.
    default boolean canRunAnywhere() {
        return Graph.canRunAnywhere(this);
    }

    /// Whether its result is never null.
    default boolean givesObject() {
        return Graph.givesObject(this);
    }

    /// Whether it gives an object that may be new, and so may collect.
    default boolean allocates() {
        return Graph.allocates(this);
    }

    /// Whether it may change what is there. Other threads run only after a call or a deoptimization.
    default boolean mayWrite(Place place) {
        return Graph.mayWrite(this, place);
    }

    /// Whether it may change any field or element. Every call may.
    default boolean writesMemory() {
        return Graph.writesMemory(this);
    }

    /// Whether doing it again would be noticed.
    default boolean hasSideEffect() {
        return Graph.hasSideEffect(this);
    }
}
