import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Makes a [Routine] of a static method that uses only ints. Each local is a variable, and so is each slot of the operand
/// stack. The result is far from SSA form, and mostly copies.
public final class Translator {
    private final Questions vm;
    private final Body body;
    private final Variable[] locals;
    private final Variable[] stack;
    private final Routine routine;
    /// By the bci at which each starts.
    private final BasicBlock[] blocks;
    private BasicBlock block;
    private int height;

    private Translator(Questions vm, MethodId method) {
        this.vm = vm;
        body = vm.body(method).orElseThrow();
        locals = variables("l", body.code().maxLocals());
        stack = variables("s", body.code().maxStack());
        int parameterCount = Descriptor.parameters(vm.method(method).descriptor()).size();
        routine = new Routine(Arrays.asList(locals).subList(0, parameterCount));
        blocks = new BasicBlock[body.code().end()];
    }

    public static Routine translate(Questions vm, MethodId method) {
        return new Translator(vm, method).translate();
    }

    private static Variable[] variables(String prefix, int count) {
        var variables = new Variable[count];
        Arrays.setAll(variables, index -> new Variable(prefix + index));
        return variables;
    }

    private Routine translate() {
        List<Code.At> instructions = body.code().instructions();
        routine.addBlock();
        for (Code.At at : instructions) {
            if (body.types().isBlockStart(at.bci())) {
                blocks[at.bci()] = routine.addBlock();
            }
        }
        routine.entry().addJump(blocks[0]);
        for (Code.At at : instructions) {
            if (blocks[at.bci()] != null) {
                block = blocks[at.bci()];
                height = body.types().stackHeight(at.bci());
            }
            translate(at.instruction());
            if (at.instruction().fallsThrough() && blocks[at.next()] != null) {
                block.addJump(blocks[at.next()]);
            }
        }
        return routine;
    }

    private void translate(Instruction instruction) {
        switch (instruction) {
            case Load(_, int slot) -> push(Operation.COPY, locals[slot]);
            case Store(_, int slot) -> block.add(locals[slot], Operation.COPY, pop());
            case Int(int value) -> push(Operation.COPY, new Constant(value));
            case Binary(_, Operator operator) -> combine(Operation.valueOf(operator.name()));
            case Ldc(int index) -> push(Operation.COPY, constantAt(index));
            case Increment(int slot, int amount) ->
                block.add(locals[slot], Operation.ADD, locals[slot], new Constant(amount));
            case Negate _ -> push(Operation.NEGATE, pop());
            case Convert(_, BasicType to) -> push(Operation.valueOf("TO_" + to.name()), pop());
            case Dup _ -> push(Operation.COPY, stack[height - 1]);
            case Pop _ -> pop();
            case IfZero(_, Condition condition, int target) -> {
                push(Operation.valueOf(condition.name()), pop(), new Constant(0));
                branch(target);
            }
            case IfCompare(_, Condition condition, int target) -> {
                combine(Operation.valueOf(condition.name()));
                branch(target);
            }
            case Goto(int target) -> block.addJump(blocks[target]);
            case Switch(int defaultTarget, List<Switch.Case> cases) -> {
                block.operand = pop();
                cases.forEach(each -> block.addCase(each.key(), blocks[each.target()]));
                block.addJump(blocks[defaultTarget]);
            }
            case Return _ -> block.operand = pop();
            default -> throw new IllegalArgumentException("a routine has nothing like " + instruction);
        }
    }

    private Constant constantAt(int index) {
        var constant = (siphon.jit.Constant.Primitive) vm.constantAt(body.code().method(), index).orElseThrow();
        return new Constant((int) constant.bits());
    }

    private void branch(int target) {
        block.operand = pop();
        block.addCase(1, blocks[target]);
    }

    private void combine(Operation operation) {
        Variable right = pop();
        push(operation, pop(), right);
    }

    private void push(Operation operation, Atom... arguments) {
        block.add(stack[height++], operation, arguments);
    }

    private Variable pop() {
        return stack[--height];
    }
}
