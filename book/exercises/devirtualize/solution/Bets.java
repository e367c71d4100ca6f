import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Virtual calls that have one target, for as long as no other class is loaded.
final class Bets {
    /// All that a tiny method does.
    sealed interface Accessor {}

    record OfConstant(int value) implements Accessor {}

    record OfField(FieldSite field) implements Accessor {}

    static void invokeVirtual(Translator t) throws Declined {
        if (!(onlyTarget(t, t.bci).orElse(null) instanceof MethodId target)) {
            Invocations.invoke(t);
            return;
        }
        Accessor accessor = accessor(t, target).orElse(null);
        if (accessor instanceof OfConstant(int value)) {
            Accesses.checkNull(t, t.pop());
            t.push(Operand.of(value));
        } else if (accessor instanceof OfField(FieldSite field)) {
            t.asm.push(Accesses.checkNull(t, t.pop())).load(field.basicType(), field.offset());
            t.pushResult();
        } else {
            Invocations.invoke(t, new CallSite(target, new Dispatch.Direct(), true, OptionalInt.empty(), Optional.empty()));
        }
    }

    /// What the `invokevirtual` at a bci calls, if that is certain or can be assumed.
    static Optional<MethodId> onlyTarget(Translator t, int bci) {
        if (!(t.vm.callAt(t.method, bci).orElse(null) instanceof CallSite call) || call.appendix().isPresent()) {
            return Optional.empty();
        }
        if (call.dispatch() instanceof Dispatch.Virtual) {
            ClassId holder = t.vm.method(call.method()).holder();
            return t.vm.uniqueConcreteMethod(holder, call.method()).map(t.vm::assume);
        }
        return call.dispatch() instanceof Dispatch.Direct ? Optional.of(call.method()) : Optional.empty();
    }

    static Optional<Accessor> accessor(Translator t, MethodId method) {
        MethodInfo info = t.vm.method(method);
        Body body = t.vm.inlinableBody(method).orElse(null);
        if (body == null || !info.descriptor().startsWith("()") || info.accessFlags().isSynchronized()) {
            return Optional.empty();
        }
        List<Code.At> code = body.code().instructions();
        if (!(code.getLast().instruction() instanceof Return(var kind) && kind.isPresent() && Limits.fits(kind.get()))) {
            return Optional.empty();
        }
        if (code.size() == 2 && code.get(0).instruction() instanceof Int(int value)) {
            return Optional.of(new OfConstant(value));
        }
        if (code.size() == 3 && code.get(0).instruction() instanceof Load && code.get(1).instruction() instanceof GetField) {
            return t.vm.fieldAt(method, code.get(1).bci()).map(OfField::new);
        }
        return Optional.empty();
    }
}
