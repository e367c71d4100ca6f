import java.util.Arrays;
import java.util.List;
import java.util.Map;
import siphon.exam.Exam;
import siphon.jit.Body;
import siphon.jit.Code;
import siphon.jit.Frame;
import siphon.jit.Instruction;
import siphon.jit.MethodId;

/// All but the last test compare with the VM's own analysis, which knows nothing of null.
class Tests {
    private enum Flow { STRAIGHT, BRANCHES, HANDLERS }

    static void straightLine(Exam exam) {
        compareAll(exam, Flow.STRAIGHT);
    }

    static void branches(Exam exam) {
        compareAll(exam, Flow.BRANCHES);
    }

    static void handlers(Exam exam) {
        compareAll(exam, Flow.HANDLERS);
    }

    static void nullness(Exam exam) {
        for (MethodId method : exam.methods(exam.class_("Nullness"))) {
            String name = exam.vm().method(method).name();
            if (name.equals("<init>")) {
                continue;
            }
            Type expected = name.startsWith("null") ? Type.NULL : name.startsWith("object") ? Type.OBJECT : Type.REFERENCE;
            Body body = exam.vm().body(method).orElseThrow();
            Map<Integer, Slots> frames = infer(exam, body);
            for (Code.At at : body.code().instructions()) {
                if (at.instruction() instanceof Instruction.Return) {
                    Slots slots = frames.get(at.bci());
                    Object actual = slots == null || slots.stack().isEmpty() ? "none" : slots.stack().getLast();
                    exam.expect(actual, expected, "the type that %s returns at %s", method, at.bci());
                }
            }
        }
    }

    private static void compareAll(Exam exam, Flow flow) {
        for (MethodId method : exam.withLibrary("Shapes", "Nullness", "Objects")) {
            Body body = exam.vm().body(method).orElseThrow();
            if (flowOf(body.code()) == flow) {
                compare(exam, body);
            }
        }
    }

    private static Flow flowOf(Code code) {
        if (!code.exceptionTable().isEmpty()) {
            return Flow.HANDLERS;
        }
        for (Code.At at : code.instructions()) {
            if (!at.instruction().branchTargets().isEmpty()) {
                return Flow.BRANCHES;
            }
        }
        return Flow.STRAIGHT;
    }

    private static Map<Integer, Slots> infer(Exam exam, Body body) {
        MethodId method = body.code().method();
        exam.step("asking for the types in " + method);
        return Inference.infer(exam.vm().method(method), body.code(), body.constantPool());
    }

    private static void compare(Exam exam, Body body) {
        Code code = body.code();
        Map<Integer, Slots> frames = infer(exam, body);
        for (Code.At at : code.instructions()) {
            Slots expected = expectedAt(body, at.bci());
            Slots actual = frames.get(at.bci());
            if (actual == null || !agree(actual.locals(), expected.locals()) || !agree(actual.stack(), expected.stack())) {
                String method = code.method() + exam.vm().method(code.method()).descriptor();
                String question = "the slots before `%s` at %s in %s, where NULL and OBJECT pass for REFERENCE";
                String values = "\n  expected: %s\n    actual: %s";
                exam.fail(question + values, code.instructionText(at.bci()), at.bci(), method, expected, actual);
            }
        }
    }

    private static Slots expectedAt(Body body, int bci) {
        int maxLocals = body.code().maxLocals();
        Type[] types = new Type[maxLocals + body.types().stackHeight(bci)];
        Arrays.fill(types, Type.UNUSABLE);
        for (Frame.Slot slot : body.types().frameAt(bci).values()) {
            types[slot.index()] = Type.of(slot.kind());
        }
        List<Type> all = Arrays.asList(types);
        return new Slots(all.subList(0, maxLocals), all.subList(maxLocals, types.length));
    }

    private static boolean agree(List<Type> actual, List<Type> expected) {
        Object[] actuals = actual.toArray();
        if (actuals.length != expected.size()) {
            return false;
        }
        for (int i = 0; i < actuals.length; i++) {
            boolean isFiner = actuals[i] == Type.NULL || actuals[i] == Type.OBJECT;
            if ((isFiner ? Type.REFERENCE : actuals[i]) != expected.get(i)) {
                return false;
            }
        }
        return true;
    }
}
