import java.util.Optional;
import siphon.jit.BasicType;
import siphon.jit.ConstantPool;
import siphon.jit.Descriptor;
import siphon.jit.Instruction;
import siphon.jit.Instruction.*;
import siphon.jit.Kind;

/// What an instruction does to the operand stack.
///
/// @param popped in slots, so a long counts as two
/// @param pushed the kind of its result, if it has one
public record Effect(int popped, Optional<Kind> pushed) {
    /// It is not for loads, stores, `swap` or the `dup` family.
    public static Effect of(Instruction instruction, ConstantPool pool) {
        return switch (instruction) {
            case Invoke call -> ofCall(call.kind().hasReceiver(), pool.descriptorOf(call.index()));
            case Nop _, Increment _, Goto _ -> pops(0);
            case Null _, New _ -> gives(0, Kind.REFERENCE);
            case Int _ -> gives(0, Kind.INT);
            case LongConstant _ -> gives(0, Kind.LONG);
            case FloatConstant _ -> gives(0, Kind.FLOAT);
            case DoubleConstant _ -> gives(0, Kind.DOUBLE);
            case Ldc(int index) -> new Effect(0, pool.loadableKind(index));
            case Pop _, IfZero _, Switch _, Throw _, MonitorEnter _, MonitorExit _ -> pops(1);
            case Pop2 _, IfCompare _ -> pops(2);
            case Return(Optional<Kind> kind) -> pops(kind.isPresent() ? kind.get().slots() : 0);
            case ArrayLoad(BasicType element) -> gives(2, element.kind());
            case ArrayStore(BasicType element) -> pops(2 + element.kind().slots());
            case Binary(Kind kind, var operator) -> gives(kind.slots() + (operator.isShift() ? 1 : kind.slots()), kind);
            case Negate(Kind kind) -> gives(kind.slots(), kind);
            case Convert(Kind from, BasicType to) -> gives(from.slots(), to.kind());
            case Compare(Kind kind, _) -> gives(2 * kind.slots(), Kind.INT);
            case GetStatic(int index) -> gives(0, kindOfField(pool, index));
            case PutStatic(int index) -> pops(kindOfField(pool, index).slots());
            case GetField(int index) -> gives(1, kindOfField(pool, index));
            case PutField(int index) -> pops(1 + kindOfField(pool, index).slots());
            case NewArray _, NewReferenceArray _, CheckCast _ -> gives(1, Kind.REFERENCE);
            case NewMultiArray(_, int dimensions) -> gives(dimensions, Kind.REFERENCE);
            case ArrayLength _, InstanceOf _ -> gives(1, Kind.INT);
            default -> throw new IllegalArgumentException("the effect of " + instruction + " depends on the frame");
        };
    }

    private static Effect ofCall(boolean hasReceiver, String descriptor) {
        int popped = hasReceiver ? 1 : 0;
        for (BasicType parameter : Descriptor.parameters(descriptor)) {
            popped += parameter.kind().slots();
        }
        Optional<BasicType> result = Descriptor.returnType(descriptor);
        return result.isPresent() ? gives(popped, result.get().kind()) : pops(popped);
    }

    private static Kind kindOfField(ConstantPool pool, int index) {
        return BasicType.of(pool.descriptorOf(index)).kind();
    }

    private static Effect pops(int popped) {
        return new Effect(popped, Optional.empty());
    }

    private static Effect gives(int popped, Kind pushed) {
        return new Effect(popped, Optional.of(pushed));
    }
}
