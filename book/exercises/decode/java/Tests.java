import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import siphon.exam.Exam;
import siphon.jit.Code;
import siphon.jit.Instruction;
import siphon.jit.Instruction.*;
import siphon.jit.MethodId;

/// Each test compares with the VM's own decoder.
class Tests {
    /// It has `wide iload`, `wide istore` and `goto_w`.
    private static final String HUGE = "c4150102" + "c4360201" + "c8fffffff8";

    private record Sample(String name, byte[] code, List<Code.At> instructions) {
        /// Such as `the instruction 15 04, at 7 in Rare::grid(I)[[I`.
        String describe(Code.At at) {
            String bytes = HexFormat.ofDelimiter(" ").formatHex(code, at.bci(), Math.min(at.next(), at.bci() + 32));
            return "the instruction " + bytes + ", at " + at.bci() + " in " + name;
        }

        void expect(Exam exam, Object actual, Object expected, String question, Code.At at) {
            if (!expected.equals(actual)) {
                exam.expect(actual, expected, "the %s of %s", question, describe(at));
            }
        }
    }

    static void lengths(Exam exam) {
        for (Sample sample : samples(exam)) {
            exam.step("asking for the lengths in " + sample.name);
            byte[] code = sample.code.clone();
            for (Code.At at : sample.instructions) {
                sample.expect(exam, Decoder.length(code, at.bci()), at.next() - at.bci(), "length", at);
            }
        }
    }

    static void locals(Exam exam) {
        for (Sample sample : samples(exam)) {
            exam.step("asking for the locals in " + sample.name);
            byte[] code = sample.code.clone();
            for (Code.At at : sample.instructions) {
                OptionalInt expected = switch (at.instruction()) {
                    case Load load -> OptionalInt.of(load.slot());
                    case Store store -> OptionalInt.of(store.slot());
                    case Increment increment -> OptionalInt.of(increment.slot());
                    default -> OptionalInt.empty();
                };
                sample.expect(exam, Decoder.local(code, at.bci()), expected, "local", at);
            }
        }
    }

    static void targets(Exam exam) {
        for (Sample sample : samples(exam)) {
            exam.step("asking for the targets in " + sample.name);
            byte[] code = sample.code.clone();
            for (Code.At at : sample.instructions) {
                List<Integer> targets = List.copyOf(Decoder.targets(code, at.bci()));
                sample.expect(exam, targets, at.instruction().branchTargets(), "targets", at);
            }
        }
    }

    static void inserting(Exam exam) {
        for (Sample sample : samples(exam)) {
            List<Code.At> before = sample.instructions;
            int index = exam.random().nextInt(before.size());
            int bci = before.get(index).bci();
            String place = "in " + sample.name + " with a nop inserted at " + bci;
            exam.step("decoding the instructions " + place);
            byte[] changed = Decoder.insertNop(sample.code.clone(), bci);

            var after = new ArrayList<>(decode(exam, changed, place));
            exam.expect(after.size(), before.size() + 1, "the number of instructions %s", place);
            Code.At inserted = after.remove(index);
            exam.require(inserted.instruction() instanceof Nop, "%s, there is %s", place, inserted);

            int[] moved = new int[sample.code.length];
            for (int i = 0; i < before.size(); i++) {
                moved[before.get(i).bci()] = after.get(i).bci();
            }
            for (int i = 0; i < before.size(); i++) {
                Code.At old = before.get(i);
                Code.At now = after.get(i);
                Instruction expected = retargeted(old.instruction(), moved);
                // Comparing bytes is quicker, and settles most.
                boolean isCopy = Arrays.equals(sample.code, old.bci(), old.next(), changed, now.bci(), now.next());
                if (expected != old.instruction() || !isCopy) {
                    exam.expect(now.instruction(), expected, "the instruction at %s %s", now.bci(), place);
                }
            }
        }
    }

    /// The methods of `Rare`, of `Switches` and of some classes in the library, and the forms that only a huge one has.
    private static List<Sample> samples(Exam exam) {
        var samples = new ArrayList<Sample>();
        for (MethodId method : exam.withLibrary("Rare", "Switches")) {
            byte[] code = exam.bytecode(method);
            samples.add(new Sample(method + exam.vm().method(method).descriptor(), code, exam.decode(code)));
        }
        byte[] huge = HexFormat.of().parseHex(HUGE);
        samples.add(new Sample("a huge method", huge, exam.decode(huge)));
        return samples;
    }

    /// The VM's complaint does not say which method it is about.
    private static List<Code.At> decode(Exam exam, byte[] code, String place) {
        try {
            return exam.decode(code);
        } catch (Error malformed) {
            exam.fail("%s\nThat is %s.", malformed.getMessage(), place);
            throw malformed;
        }
    }

    private static Instruction retargeted(Instruction instruction, int[] moved) {
        return switch (instruction) {
            case IfZero(var kind, var condition, int target) -> new IfZero(kind, condition, moved[target]);
            case IfCompare(var kind, var condition, int target) -> new IfCompare(kind, condition, moved[target]);
            case Goto(int target) -> new Goto(moved[target]);
            case Switch choice -> {
                var cases = new ArrayList<Switch.Case>();
                for (Switch.Case each : choice.cases()) {
                    cases.add(new Switch.Case(each.key(), moved[each.target()]));
                }
                yield new Switch(moved[choice.defaultTarget()], cases);
            }
            default -> instruction;
        };
    }
}
