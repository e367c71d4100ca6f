import siphon.jit.*;
import siphon.jit.Instruction.*;

/// A template tier that can enter a running loop.
public class Template implements Tier {
    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        Limits.requireNoLockOrHandler(vm, request.method());
        var t = new Translator(vm, request);
        var region = new Region(0, t.body.code().end());
        if (request.osrBci().isPresent()) {
            region = Region.enterLoop(t, request.osrBci().getAsInt());
        } else {
            Limits.requireNarrowParameters(vm, request.method());
        }

        for (Code.At at : t.body.code().instructions()) {
            t.begin(at);
            if (t.isOpen && !region.contains(at.bci())) {
                Sites.leave(t, Reason.RUNTIME);
            }
            if (t.isOpen) {
                Sites.pollIfLoopHeader(t);
                translate(t, at.instruction());
            }
        }
        return t.frame.finish();
    }

    private static void translate(Translator t, Instruction instruction) throws Declined {
        switch (instruction) {
            case Int(int value) -> t.push(Operand.of(value));
            case Null _ -> t.push(Operand.NULL);
            case Ldc(int index) -> t.push(Limits.intAt(t.vm, t.method, index).orElseThrow(t::noTemplate));
            case Load(Kind kind, int slot) when Limits.fits(kind) -> t.push(t.local(slot));
            case Store(Kind kind, int slot) when Limits.fits(kind) -> {
                t.asm.push(t.pop());
                t.assign(slot);
            }
            case Increment(int slot, int amount) -> {
                t.asm.push(t.local(slot)).int_(amount).op(Wasm.I32_ADD);
                t.assign(slot);
            }
            case Pop _ -> t.pop();
            case Dup _ -> Shuffles.duplicate(t, 1);
            case Dup2 _ -> Shuffles.duplicate(t, 2);
            case DupX1 _ -> Shuffles.tuck(t, 2);
            case DupX2 _ -> Shuffles.tuck(t, 3);

            case Binary(_, Operator operator) -> Operators.binary(t, operator);
            case Negate _ -> Operators.negate(t);
            case Convert(_, BasicType to) -> Operators.convert(t, to);

            case Goto(int target) -> t.jump(target);
            case IfZero(_, Condition condition, int target) -> Jumps.branch(t, condition, Operand.of(0), target);
            case IfCompare(_, Condition condition, int target) -> Jumps.branch(t, condition, t.pop(), target);
            case Switch choice -> Jumps.switch_(t, choice);
            case Return(var kind) -> Jumps.return_(t, kind.isPresent());
            case Invoke(InvokeKind kind, _) when kind == InvokeKind.VIRTUAL -> Bets.invokeVirtual(t);
            case Invoke _ -> Invocations.invoke(t);

            case GetField _, GetStatic _ -> Accesses.field(t, instruction instanceof GetStatic, false);
            case PutField _, PutStatic _ -> Accesses.field(t, instruction instanceof PutStatic, true);
            case ArrayLength _ -> Accesses.length(t);
            case ArrayLoad(BasicType element) when element == BasicType.INT -> Accesses.loadElement(t);
            case ArrayStore(BasicType element) when element == BasicType.INT -> Accesses.storeElement(t);
            case New(int index) -> Allocations.instance(t, index);
            case NewArray(BasicType element) -> Allocations.array(t, element);
            default -> throw t.noTemplate();
        }
    }
}
