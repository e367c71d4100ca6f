import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Reads instructions without effects, and keeps their results as trees. It writes no code.
final class TreeBuilder {
    private static final int MAX_INLINING_DEPTH = 3;

    record Element(Operand array, Operand index) {}

    /// Java's operand stack.
    final List<Tree> stack = new ArrayList<>();
    /// The trees can be computed only if none of these is null, and all of those are in bounds.
    final List<Operand> objects = new ArrayList<>();
    final List<Element> elements = new ArrayList<>();

    private final Translator t;
    private final MethodId method;
    private final List<Operand> variables;
    /// How many inlined calls lie around the method.
    private final int depth;

    TreeBuilder(Translator t) {
        this(t, t.method, new ArrayList<>(), 0);
        for (int slot = 0; slot < t.body.code().maxLocals(); slot++) {
            variables.add(t.local(slot));
        }
        for (Operand operand : t.operands()) {
            stack.add(new Tree.Leaf(operand));
        }
    }

    private TreeBuilder(Translator t, MethodId method, List<Operand> variables, int depth) {
        this.t = t;
        this.method = method;
        this.variables = variables;
        this.depth = depth;
    }

    /// False if the instruction cannot be part of a tree. The stack is then as it was.
    boolean read(Code.At at) {
        return switch (at.instruction()) {
            case Int(int value) -> replace(0, new Tree.Leaf(Operand.of(value)));
            case Ldc(int index) -> Limits.intAt(t.vm, method, index).orElse(null) instanceof Operand number
                && replace(0, new Tree.Leaf(number));
            case Load(Kind kind, int slot) -> Limits.fits(kind) && replace(0, new Tree.Leaf(variables.get(slot)));
            case Binary(_, Operator operator) -> cannotFail(operator)
                && replace(2, new Tree.Operation(Operators.wasmFor(operator), peek(1), peek(0)));
            case Invoke(InvokeKind kind, _) when kind == InvokeKind.STATIC -> depth < MAX_INLINING_DEPTH && inline(at.bci());
            // An inlined method's values are not there yet when the checks are made.
            case Instruction _ when depth > 0 -> false;
            case GetField _ -> t.vm.fieldAt(method, at.bci()).orElse(null) instanceof FieldSite field
                && readField(field.basicType(), field.offset());
            case ArrayLength _ -> readField(BasicType.INT, Layout.Array.LENGTH);
            case ArrayLoad(BasicType element) -> element == BasicType.INT && readElement();
            case Invoke(InvokeKind kind, _) -> kind == InvokeKind.VIRTUAL
                && Bets.onlyTarget(t, at.bci()).orElse(null) instanceof MethodId target
                && Bets.accessor(t, target).orElse(null) instanceof Bets.OfField(FieldSite field)
                && readField(field.basicType(), field.offset());
            default -> false;
        };
    }

    /// The tree with so many above it.
    private Tree peek(int above) {
        return stack.get(stack.size() - 1 - above);
    }

    private boolean replace(int count, Tree tree) {
        stack.subList(stack.size() - count, stack.size()).clear();
        return stack.add(tree);
    }

    private boolean cannotFail(Operator operator) {
        boolean divides = operator == Operator.DIVIDE || operator == Operator.REMAINDER;
        return !divides || peek(0) instanceof Tree.Leaf(Operand.Constant divisor) && divisor.bits() > 0;
    }

    private boolean readField(BasicType type, int offset) {
        if (!(peek(0) instanceof Tree.Leaf(Operand object)) || !Limits.fits(type.kind())) {
            return false;
        }
        if (!objects.contains(object)) {
            objects.add(object);
        }
        return replace(1, new Tree.Read(type, peek(0), offset));
    }

    private boolean readElement() {
        if (!(peek(1) instanceof Tree.Leaf(Operand array) && peek(0) instanceof Tree.Leaf(Operand index))) {
            return false;
        }
        elements.add(new Element(array, index));
        var distance = new Tree.Operation(Wasm.I32_SHL, peek(0), new Tree.Leaf(Operand.of(2)));
        var address = new Tree.Operation(Wasm.I32_ADD, peek(1), distance);
        return replace(2, new Tree.Read(BasicType.INT, address, Layout.Array.ELEMENTS));
    }

    /// Takes in a call of a method that is one expression.
    private boolean inline(int bci) {
        if (!(t.vm.callAt(method, bci).orElse(null) instanceof CallSite call) || !Invocations.isReady(t, call)) {
            return false;
        }
        MethodInfo info = t.vm.method(call.method());
        Body body = t.vm.inlinableBody(call.method()).orElse(null);
        if (body == null || !info.descriptor().endsWith(")I") || info.accessFlags().isSynchronized()) {
            return false;
        }

        int count = Descriptor.parameters(info.descriptor()).size();
        var parameters = new ArrayList<Operand>();
        var computed = new ArrayList<Tree.Inlined.Argument>();
        for (Tree argument : stack.subList(stack.size() - count, stack.size())) {
            if (argument instanceof Tree.Leaf(Operand operand)) {
                parameters.add(operand);
            } else {
                Local local = t.asm.local(ValType.I32);
                computed.add(new Tree.Inlined.Argument(local, argument));
                parameters.add(local);
            }
        }
        var callee = new TreeBuilder(t, call.method(), parameters, depth + 1);
        for (Code.At at : body.code().instructions()) {
            if (at.instruction() instanceof Return) {
                return replace(count, new Tree.Inlined(computed, callee.peek(0)));
            }
            if (!callee.read(at)) {
                break;
            }
        }
        return false;
    }
}
