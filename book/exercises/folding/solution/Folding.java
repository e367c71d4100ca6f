import java.util.*;
import siphon.jit.*;
import siphon.jit.ir.*;

/// Constant folding, and some algebra for integers.
public class Folding implements Pass {
    /// With this name it takes the place of Siphon's own.
    @Override
    public String name() {
        return "fold";
    }

    @Override
    public void run(Graph graph, Questions vm) {
        var replacements = new Replacements();
        // In this order a node comes after its arguments.
        for (Block block : Cfg.of(graph).order()) {
            for (Value value : graph.block(block).body()) {
                updateArguments(graph, value, replacements);
                Value simpler = simplify(graph, value);
                if (simpler.index() != value.index()) {
                    replacements.insert(value, simpler);
                }
            }
        }
        replacements.apply(graph);
        // This comes last, since a shift no longer looks like a factor.
        for (Block block : Cfg.of(graph).order()) {
            for (Value value : graph.block(block).body()) {
                makeShift(graph, value);
            }
        }
    }

    /// Lets a node see the constants that its arguments have just become.
    private static void updateArguments(Graph graph, Value value, Replacements replacements) {
        Node node = graph.node(value);
        var arguments = new ArrayList<>(node.arguments());
        arguments.replaceAll(replacements::get);
        graph.set(value, node.with(node.op(), arguments));
    }

    /// Gives a value that is equal to this one, or else this one. It may also change the node itself.
    private static Value simplify(Graph graph, Value value) {
        OptionalLong result = Arithmetic.evaluate(graph, graph.node(value));
        if (result.isPresent()) {
            return graph.constant(graph.kind(value), result.getAsLong());
        }
        if (graph.node(value).op() instanceof Op.Binary(Operator operator) && isInteger(graph.kind(value))) {
            moveConstantRight(graph, value, operator);
            joinFactors(graph, value);
            return applyIdentity(graph, value, operator);
        }
        return value;
    }

    private static void moveConstantRight(Graph graph, Value value, Operator operator) {
        Node node = graph.node(value);
        boolean commutes = switch (operator) {
            case ADD, MULTIPLY, AND, OR, XOR -> true;
            default -> false;
        };
        if (commutes && graph.bits(node.arguments().getFirst()).isPresent()) {
            graph.set(value, node.with(node.op(), node.arguments().reversed()));
        }
    }

    /// `(x * a) * b` is `x * (a * b)`, even if a product wraps.
    private static void joinFactors(Graph graph, Value value) {
        Node outer = graph.node(value);
        Node inner = graph.node(outer.arguments().getFirst());
        OptionalLong outerFactor = factor(graph, outer);
        OptionalLong innerFactor = factor(graph, inner);
        if (outerFactor.isPresent() && innerFactor.isPresent()) {
            Value product = graph.constant(graph.kind(value), outerFactor.getAsLong() * innerFactor.getAsLong());
            graph.set(value, outer.with(outer.op(), List.of(inner.arguments().getFirst(), product)));
        }
    }

    private static Value applyIdentity(Graph graph, Value value, Operator operator) {
        Value left = graph.node(value).arguments().getFirst();
        Value right = graph.node(value).arguments().getLast();
        if (left.index() == right.index() && (operator == Operator.SUBTRACT || operator == Operator.XOR)) {
            return graph.constant(graph.kind(value), 0);
        }
        if (graph.bits(right).isEmpty()) {
            return value;
        }
        long constant = graph.bits(right).getAsLong();
        return switch (operator) {
            case MULTIPLY, AND -> {
                long neutral = operator == Operator.MULTIPLY ? 1 : -1;
                yield constant == 0 ? right : constant == neutral ? left : value;
            }
            case ADD, SUBTRACT, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> constant == 0 ? left : value;
            case DIVIDE, REMAINDER -> value;
        };
    }

    private static void makeShift(Graph graph, Value value) {
        Node node = graph.node(value);
        long factor = factor(graph, node).orElse(0);
        if (factor != 0 && graph.kind(value) == Kind.INT) {
            factor = Integer.toUnsignedLong((int) factor);
        }
        if (Long.bitCount(factor) == 1) {
            Value distance = graph.int_(Long.numberOfTrailingZeros(factor));
            graph.set(value, node.with(new Op.Binary(Operator.SHIFT_LEFT), List.of(node.arguments().getFirst(), distance)));
        }
    }

    /// The constant by which a node multiplies an integer, if that is what it does.
    private static OptionalLong factor(Graph graph, Node node) {
        boolean multiplies = node.op() instanceof Op.Binary(Operator operator) && operator == Operator.MULTIPLY;
        if (multiplies && isInteger(node.kind().orElseThrow())) {
            return graph.bits(node.arguments().getLast());
        }
        return OptionalLong.empty();
    }

    private static boolean isInteger(Kind kind) {
        return kind == Kind.INT || kind == Kind.LONG;
    }
}
