import java.util.*;
import siphon.jit.*;

/// Calls. The live values wait in the frame, where the VM can find them.
final class Invocations {
    static void invoke(Translator t) throws Declined {
        if (t.vm.callAt(t.method, t.bci).orElse(null) instanceof CallSite call && isReady(t, call)) {
            invoke(t, call);
        } else {
            Sites.leave(t, Reason.UNLINKED);
        }
    }

    static boolean isReady(Translator t, CallSite call) {
        return call.initializes().isEmpty() || t.vm.class_(call.initializes().get()).isInitialized();
    }

    static void invoke(Translator t, CallSite call) throws Declined {
        var signature = Signature.of(t.vm.method(call.method()).descriptor(), call.hasReceiver());
        if (!isPlain(call) || !fits(signature)) {
            throw t.noTemplate();
        }
        List<Operand> arguments = Shuffles.pop(t, signature.parameters().size());
        if (call.hasReceiver()) {
            Accesses.checkNull(t, arguments.getFirst());
        }
        if (isTailCall(t, call)) {
            startAgain(t, arguments);
            return;
        }

        Operand record = call.dispatch() instanceof Dispatch.Direct
            ? Operand.of(t.vm.method(call.method()).record())
            : t.asm.selectMethod(call, arguments, Sites.exit(t, Reason.EXCEPTION));
        List<Frame.Slot> survivors = Sites.survivors(t);
        t.frame.call(Sites.save(t, new Resume.AfterCall(), survivors), record, signature, arguments);
        if (signature.result().isPresent()) {
            t.pushResult();
        }
        t.frame.propagateIfThrown();
        Sites.reloadReferences(t, survivors);
    }

    /// Whether it has nothing to do with method handles.
    private static boolean isPlain(CallSite call) {
        boolean isOfHandle = call.dispatch() instanceof Dispatch.MethodHandle || call.dispatch() instanceof Dispatch.Member;
        return !isOfHandle && call.appendix().isEmpty();
    }

    private static boolean fits(Signature signature) {
        return Collections.frequency(signature.parameters(), ValType.I32) == signature.parameters().size()
            && signature.result().orElse(ValType.I32) == ValType.I32;
    }

    private static boolean isTailCall(Translator t, CallSite call) {
        return t.body.code().instructionAt(t.next).instruction() instanceof Instruction.Return
            && t.height() == 0
            && call.dispatch() instanceof Dispatch.Direct
            && call.method().equals(t.method);
    }

    /// A tail call is a loop, so it polls. The arguments may be each other's old values, so all are read before any is set.
    private static void startAgain(Translator t, List<Operand> arguments) {
        t.asm.pushAll(arguments);
        for (int slot = arguments.size() - 1; slot >= 0; slot--) {
            t.assign(slot);
        }
        t.assumeStateAt(0);
        Sites.poll(t);
        t.jump(0);
    }
}
