import java.util.List;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Runs of instructions without effects, each as one piece of Wasm together with what uses its result.
///
/// Wasm's stack must be empty at a branch, so the checks come first. They can: the run has changed nothing, so the
/// interpreter may do all of it again.
final class Expressions {
    /// Translates the run that starts with the current instruction. False if there is none.
    static boolean translate(Translator t, Code.At first) {
        var builder = new TreeBuilder(t);
        if (!builder.read(first)) {
            return false;
        }
        Code.At user = t.body.code().instructionAt(first.next());
        while (!t.body.types().isBlockStart(user.bci()) && builder.read(user)) {
            user = t.body.code().instructionAt(user.next());
        }

        check(t, builder);
        Shuffles.pop(t, t.height());
        if (!t.body.types().isBlockStart(user.bci()) && use(t, builder.stack, user.instruction())) {
            t.next = user.next();
        } else {
            keep(t, builder.stack);
            t.next = user.bci();
        }
        return true;
    }

    private static void check(Translator t, TreeBuilder builder) {
        if (builder.objects.isEmpty() && builder.elements.isEmpty()) {
            return;
        }
        Label fails = Sites.exit(t, Reason.RUNTIME);
        for (Operand object : builder.objects) {
            if (!isThis(t, object)) {
                t.asm.push(object).op(Wasm.I32_EQZ).escapeIf(fails);
            }
        }
        for (TreeBuilder.Element element : builder.elements) {
            t.asm.checkBounds(element.array(), element.index(), fails);
        }
    }

    private static boolean isThis(Translator t, Operand object) {
        if (object != t.local(0) || t.vm.method(t.method).accessFlags().isStatic()) {
            return false;
        }
        for (Code.At at : t.body.code().instructions()) {
            if (at.instruction() instanceof Store(_, int slot) && slot == 0) {
                return false;
            }
        }
        return true;
    }

    /// Translates the instruction after the run too, if it can take its operands from Wasm's stack.
    private static boolean use(Translator t, List<Tree> stack, Instruction user) {
        if (user instanceof Store(_, int slot)) {
            Tree value = stack.removeLast();
            keep(t, stack);
            value.write(t.asm);
            t.assign(slot);
        } else if (user instanceof Return(var kind) && kind.isPresent()) {
            stack.getLast().write(t.asm);
            t.asm.return_();
            t.isOpen = false;
        } else if (user instanceof IfZero(_, Condition condition, int target)) {
            branch(t, stack, condition, new Tree.Leaf(Operand.of(0)), target);
        } else if (user instanceof IfCompare(_, Condition condition, int target)) {
            branch(t, stack, condition, stack.removeLast(), target);
        } else {
            return false;
        }
        return true;
    }

    private static void branch(Translator t, List<Tree> stack, Condition condition, Tree right, int target) {
        Tree left = stack.removeLast();
        keep(t, stack);
        t.settle();
        left.write(t.asm);
        boolean isZero = right instanceof Tree.Leaf(Operand.Constant constant) && constant.bits() == 0;
        if (isZero && condition == Condition.EQUAL) {
            t.asm.op(Wasm.I32_EQZ);
        } else if (!isZero || condition != Condition.NOT_EQUAL) {
            right.write(t.asm);
            t.asm.op(wasmFor(condition));
        }
        t.asm.branch(t.label(target), Likelihood.UNKNOWN);
    }

    private static Wasm wasmFor(Condition condition) {
        return switch (condition) {
            case EQUAL -> Wasm.I32_EQ;
            case NOT_EQUAL -> Wasm.I32_NE;
            case LESS -> Wasm.I32_LT_S;
            case GREATER_OR_EQUAL -> Wasm.I32_GE_S;
            case GREATER -> Wasm.I32_GT_S;
            case LESS_OR_EQUAL -> Wasm.I32_LE_S;
        };
    }

    /// Puts the trees' values on Java's stack. No tree reads the slot of one below it, so none is overwritten too soon.
    private static void keep(Translator t, List<Tree> trees) {
        for (Tree tree : trees) {
            if (tree instanceof Tree.Leaf(Operand operand)) {
                t.push(operand);
            } else {
                tree.write(t.asm);
                t.pushResult();
            }
        }
    }
}
