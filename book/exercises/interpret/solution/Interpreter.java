import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.OptionalInt;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// An interpreter for static methods that compute with ints. A call pushes a frame, and never recurses.
public class Interpreter {
    /// One call that is under way.
    private static class Activation {
        final Code code;
        final int[] locals;
        final Deque<Integer> stack = new ArrayDeque<>();
        /// That of the next instruction.
        int bci;

        Activation(Code code, int[] arguments) {
            this.code = code;
            this.locals = Arrays.copyOf(arguments, code.maxLocals());
        }
    }

    public static Run run(Questions vm, MethodId method, int[] arguments) {
        var frame = new Activation(vm.body(method).orElseThrow().code(), arguments);
        var callers = new ArrayDeque<Activation>();
        long steps = 0;
        int depth = 1;
        while (true) {
            Code.At at = frame.code.instructionAt(frame.bci);
            frame.bci = at.next();
            steps++;
            switch (at.instruction()) {
                case Invoke(_, int index) -> {
                    callers.push(frame);
                    frame = call(vm, frame, index);
                    depth = Math.max(depth, callers.size() + 1);
                }
                case Return _ -> {
                    int result = frame.stack.pop();
                    if (callers.isEmpty()) {
                        return new Run(OptionalInt.of(result), steps, depth);
                    }
                    frame = callers.pop();
                    frame.stack.push(result);
                }
                default -> {
                    try {
                        step(vm, frame, at.instruction());
                    } catch (ArithmeticException divisionByZero) {
                        return new Run(OptionalInt.empty(), steps, depth);
                    }
                }
            }
        }
    }

    /// Moves the arguments from the caller's operands to a new frame.
    private static Activation call(Questions vm, Activation caller, int index) {
        MethodId method = caller.code.method();
        ConstantPool.Member member = vm.body(method).orElseThrow().constantPool().member(index);
        MethodId callee = vm.methodNamed(vm.method(method).holder(), member.name(), member.descriptor()).orElseThrow();
        int[] arguments = new int[Descriptor.parameters(member.descriptor()).size()];
        for (int i = arguments.length - 1; i >= 0; i--) {
            arguments[i] = caller.stack.pop();
        }
        return new Activation(vm.body(callee).orElseThrow().code(), arguments);
    }

    /// Runs an instruction that needs only its own frame.
    private static void step(Questions vm, Activation frame, Instruction instruction) {
        Deque<Integer> stack = frame.stack;
        switch (instruction) {
            case Int(int value) -> stack.push(value);
            case Load(_, int slot) -> stack.push(frame.locals[slot]);
            case Store(_, int slot) -> frame.locals[slot] = stack.pop();
            case Increment(int slot, int amount) -> frame.locals[slot] += amount;
            case Ldc(int index) -> {
                var constant = (Constant.Primitive) vm.constantAt(frame.code.method(), index).orElseThrow();
                stack.push((int) constant.bits());
            }
            case Dup _ -> stack.push(stack.peek());
            case Pop _ -> stack.pop();
            case Negate _ -> stack.push(-stack.pop());
            case Convert(_, BasicType to) -> stack.push(narrow(stack.pop(), to));
            case Binary(_, Operator operator) -> {
                int right = stack.pop();
                stack.push(compute(operator, stack.pop(), right));
            }
            case Goto(int target) -> frame.bci = target;
            case IfZero(_, Condition condition, int target) -> {
                if (holds(condition, stack.pop(), 0)) {
                    frame.bci = target;
                }
            }
            case IfCompare(_, Condition condition, int target) -> {
                int right = stack.pop();
                if (holds(condition, stack.pop(), right)) {
                    frame.bci = target;
                }
            }
            case Switch choice -> frame.bci = targetOf(choice, stack.pop());
            default -> throw new UnsupportedOperationException(instruction + " is not about ints");
        }
    }

    private static int narrow(int value, BasicType to) {
        return switch (to) {
            case BYTE -> (byte) value;
            case CHAR -> (char) value;
            case SHORT -> (short) value;
            default -> throw new UnsupportedOperationException(to + " does not fit in an int");
        };
    }

    private static int compute(Operator operator, int left, int right) {
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
            case SHIFT_LEFT -> left << right;
            case SHIFT_RIGHT -> left >> right;
            case SHIFT_RIGHT_UNSIGNED -> left >>> right;
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
        };
    }

    private static boolean holds(Condition condition, int left, int right) {
        return switch (condition) {
            case EQUAL -> left == right;
            case NOT_EQUAL -> left != right;
            case LESS -> left < right;
            case GREATER_OR_EQUAL -> left >= right;
            case GREATER -> left > right;
            case LESS_OR_EQUAL -> left <= right;
        };
    }

    private static int targetOf(Switch choice, int key) {
        for (Switch.Case each : choice.cases()) {
            if (each.key() == key) {
                return each.target();
            }
        }
        return choice.defaultTarget();
    }
}
