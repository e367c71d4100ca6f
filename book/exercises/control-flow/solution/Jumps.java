import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Branches, switches and returns. Before any jump, the operands that stay on the stack move into their own slots.
final class Jumps {
    /// The bytecode `if ... target; notTaken; goto end; target: taken; end:`, where each arm only pushes a value.
    private record Diamond(Operand taken, Operand notTaken, int end) {}

    /// Pops a value, and compares it with `right`.
    static void branch(Translator t, Condition condition, Operand right, int target) {
        Operand left = t.pop();
        t.settle();
        if (diamond(t, target).orElse(null) instanceof Diamond diamond) {
            t.asm.push(diamond.taken()).push(diamond.notTaken());
            t.asm.test(Kind.INT, condition, left, right).op(Wasm.SELECT);
            t.pushResult();
            // The arms' own blocks are still written, since other branches may lead there.
            t.jump(diamond.end());
        } else {
            t.asm.test(Kind.INT, condition, left, right).branch(t.label(target), Likelihood.UNKNOWN);
        }
    }

    private static Optional<Diamond> diamond(Translator t, int target) {
        Code code = t.body.code();
        Code.At taken = code.instructionAt(target);
        Code.At notTaken = code.instructionAt(t.next);
        if (pushedBy(t, taken).orElse(null) instanceof Operand ifTaken
                && pushedBy(t, notTaken).orElse(null) instanceof Operand ifNotTaken
                && code.instructionAt(notTaken.next()).instruction() instanceof Goto(int end)
                && end == taken.next()) {
            return Optional.of(new Diamond(ifTaken, ifNotTaken, end));
        }
        return Optional.empty();
    }

    private static Optional<Operand> pushedBy(Translator t, Code.At at) {
        if (at.instruction() instanceof Int(int value)) {
            return Optional.of(Operand.of(value));
        }
        if (at.instruction() instanceof Load(Kind kind, int slot) && kind == Kind.INT) {
            return Optional.of(t.local(slot));
        }
        return Optional.empty();
    }

    static void switch_(Translator t, Switch choice) {
        Operand key = t.pop();
        t.settle();
        var cases = new ArrayList<Assembler.Case>();
        for (Switch.Case each : choice.cases()) {
            cases.add(new Assembler.Case(each.key(), t.label(each.target())));
        }
        t.asm.switch_(key, cases, t.label(choice.defaultTarget()));
        t.isOpen = false;
    }

    static void return_(Translator t, boolean hasResult) {
        if (hasResult) {
            t.asm.push(t.pop());
        }
        t.asm.return_();
        t.isOpen = false;
    }
}
