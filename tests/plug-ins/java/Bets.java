import java.lang.invoke.*;
import java.util.*;
import siphon.jit.*;

/// A tier that is written for the methods of one program, and uses what the template tier does not: the other questions,
/// profiles, bets, inlined frames and eliminated objects. Whatever is not as expected is an exception.
public class Bets implements Tier {
    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Line() implements Shape {
        public int area() {
            return 0;
        }
    }

    record Pair(int first, Integer second) {}

    static class Program {
        static final int[] NUMBERS = {1, 2, 3};
        static final MethodHandle HANDLE = MethodHandles.identity(int.class);
        static final long ANSWER = Long.parseLong("42");

        /// The tier's code has no pair, and has `sum` inlined.
        static int outer(int n) {
            return 1 + sum(new Pair(n, 7));
        }

        static int sum(Pair pair) {
            if (pair.first < 0) {
                System.out.println(pair + " in " + StackWalker.getInstance().walk(all -> all.map(each -> each.getMethodName()).toList()));
            }
            return pair.first + pair.second;
        }

        /// The tier's code gives 1000, for as long as all shapes are squares.
        static int area(Shape shape) {
            return shape.area();
        }

        public static void main(String[] args) throws Exception {
            int total = 0;
            for (int i = 0; i < 300; i++) {
                total += outer(i) + area(new Square(2));
            }
            var outer = Program.class.getDeclaredMethod("outer", int.class);
            System.out.println(total + " " + siphon.Vm.compile(outer, "bets") + " " + outer(5));
            System.out.println(outer(-3) + " " + siphon.Vm.tierOf(outer) + " " + siphon.Vm.compile(outer, "bets"));

            System.out.println(siphon.Vm.compile(Program.class.getDeclaredMethod("area", Shape.class), "bets") + " " + area(new Square(2)));
            System.out.println(area((Shape) Class.forName("Bets$Line").getDeclaredConstructor().newInstance()));
        }
    }

    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        return switch (request.method().toString()) {
            case "Bets$Program::outer" -> outer(vm, request);
            case "Bets$Program::area" -> area(vm, request);
            default -> throw new Declined("it is not one of the two");
        };
    }

    static Compiled outer(CompilerInterface vm, Request request) throws Declined {
        MethodId outer = request.method();
        int callBci = find(vm, outer, Instruction.Invoke.class).getLast().bci();
        MethodId sum = vm.callAt(outer, callBci).orElseThrow().method();
        int branchBci = find(vm, sum, Instruction.IfZero.class).getFirst().bci();
        if (!vm.maySpeculate(sum, branchBci, Speculation.COLD_BRANCH)) {
            throw new Declined("the bet has been lost");
        }
        expect(new Profile.Branch(300, 0), vm.profile(sum).branch(branchBci));
        askTheRest(vm, outer, sum);

        var frame = FrameProtocol.begin(vm, request, 4);
        Assembler asm = frame.assembler();
        Local n = asm.arguments().getFirst();
        ClassId pair = vm.classId(Pair.class);
        BoxLayout box = vm.boxLayout(BasicType.INT).orElseThrow();
        var objects = List.of(
            new VirtualObject(box.type(), 0, List.of(new VirtualObject.Field(box.offset(), BasicType.INT, new Location.Constant(7, Kind.INT))), box.cache()),
            new VirtualObject(pair, List.of(
                new VirtualObject.Field(offset(vm, pair, "first"), BasicType.INT, new Location.Frame(0, Kind.INT)),
                new VirtualObject.Field(offset(vm, pair, "second"), BasicType.REFERENCE, new Location.Object(0)))));
        var frames = List.of(
            new FrameState(outer, callBci, List.of(new FrameState.Entry(1, new Location.Constant(1, Kind.INT)))),
            new FrameState(sum, 0, List.of(new FrameState.Entry(0, new Location.Object(1)))));
        var site = new Site(frame.size(), new Resume.Reexecute(Speculation.COLD_BRANCH), frames)
            .withObjects(objects)
            .withOrigin(new Position(sum, branchBci))
            .withGuard(new Guard(Guard.Check.BRANCH, 1, Optional.empty()));

        vm.reportInlining(outer, callBci, sum, true, "the tier knows it");
        vm.reportNodes(List.of(new NodeOrigin(1, sum, branchBci, Optional.of("a bet"))));
        asm.beginInlinedCall(outer, callBci);
        frame.mark(sum, branchBci);
        asm.markNode(1);
        Label isNegative = asm.aside(() -> {
            frame.store(Kind.INT, 0, n);
            frame.leave(vm.addSite(site));
        });
        asm.push(n).int_(0).op(Wasm.I32_LT_S).escapeIf(isNegative);
        asm.endInlinedCall();
        asm.push(n).int_(8).op(Wasm.I32_ADD).return_();
        return frame.finish();
    }

    static Compiled area(CompilerInterface vm, Request request) throws Declined {
        ClassId shape = vm.classId(Shape.class);
        ClassId square = vm.classId(Square.class);
        Code.At call = find(vm, request.method(), Instruction.Invoke.class).getFirst();
        expect(new Receivers.One(square), vm.profile(request.method()).receivers(call.bci()));
        expect(new Dispatch.Interface(), vm.callAt(request.method(), call.bci()).orElseThrow().dispatch());
        expect(Optional.of(List.of(square)), vm.concreteSubclasses(shape, 2));
        Assumed<ClassId> implementor = vm.implementor(shape).orElseThrow();
        expect(new Assumption.Implementor(shape, square), implementor.assumption());
        expect(square, vm.assume(implementor));
        var frame = FrameProtocol.begin(vm, request, 0);
        frame.assembler().int_(1000).return_();
        return frame.finish();
    }

    static void askTheRest(CompilerInterface vm, MethodId outer, MethodId sum) throws Declined {
        ClassId program = vm.method(outer).holder();
        ClassId object = vm.classFor(BasicType.REFERENCE);
        ClassId string = vm.loadedClass(program, "java/lang/String").orElseThrow();
        ClassInfo strings = vm.class_(vm.arrayClass(string));
        expect("[Ljava/lang/String; true true false", strings.name() + " " + strings.isExact() + " " + strings.isBootClass() + " " + strings.isInterface());
        expect(Optional.of(string), strings.component());
        expect(String[].class, vm.mirror(vm.classWithRecord(strings.record())));
        expect(Optional.of(string), vm.classOfMirror(vm.class_(string).mirror()));
        expect("Bets$Program", vm.shortClassName(program));
        expect(Optional.of("true"), vm.flag("CheckTiers"));
        expect(List.of(), vm.disabledIntrinsics());
        expect(Optional.of(string), vm.trustedClass(program, "Ljava/lang/String;"));
        expect("java.util.BitSet", vm.loadClass(program, "java/util/BitSet").orElseThrow().toString());
        // The tier is asked again once the program's loader has been.
        expect("Toy", vm.resolveClass(program, "Toy").orElseThrow().toString());
        new NullPointerException();
        expect(true, vm.exceptionClass(ImplicitException.NULL_POINTER).isPresent());

        MethodId hashCode = vm.methodNamed(object, "hashCode", "()I").orElseThrow();
        expect("java.lang.String::hashCode", vm.select(string, hashCode).orElseThrow().toString());
        expect(Optional.empty(), vm.select(string, sum));
        expect(true, vm.isSubtype(string, object) && vm.isLibraryMethod(hashCode) && vm.method(hashCode).accessFlags().isNative());
        expect(true, vm.hasRun(sum) && vm.inlinableBody(sum).isPresent() && vm.body(hashCode).isEmpty());
        expect(List.of(Advice.NONE, false, 0), List.of(vm.inliningAdvice(sum), vm.isToldToInline(sum), vm.compiledSize(sum)));
        expect(true, vm.needsExactState(outer, 0) && vm.untriedInstructions(outer).isEmpty());
        expect(vm.lineNumber(outer, 0).getAsInt() + 4, vm.lineNumber(sum, 0).getAsInt());

        ConstantPool pool = vm.body(outer).orElseThrow().constantPool();
        var allocation = find(vm, outer, Instruction.New.class).getFirst();
        int pair = ((Instruction.New) allocation.instruction()).index();
        vm.resolveOperand(outer, allocation.bci());
        expect("Bets$Pair", pool.className(pair));
        expect(Optional.of(Kind.REFERENCE), pool.loadableKind(pair));
        expect(vm.classAt(outer, pair), vm.resolvedClassAt(outer, pair));
        expect(vm.classAt(outer, pair), vm.caughtClassAt(outer, pair));
        var call = (Instruction.Invoke) find(vm, outer, Instruction.Invoke.class).getLast().instruction();
        expect(new ConstantPool.Member("Bets$Program", "sum", "(LBets$Pair;)I"), pool.member(call.index()));

        FieldId answer = vm.fieldNamed(program, "ANSWER").orElseThrow();
        expect("ANSWER J", vm.fieldName(answer) + " " + vm.fieldDescriptor(answer));
        expect(Optional.of(new Constant.Primitive(Kind.LONG, 42)), vm.constantField(OptionalInt.empty(), answer));
        int numbers = root(vm, program, "NUMBERS");
        System.gc();
        expect(numbers, root(vm, program, "NUMBERS"));
        expect(new Constant.Root(numbers), vm.canonical(new Constant.Root(numbers)));
        expect("int[] 3", vm.classOfConstant(numbers) + " " + vm.constantLength(numbers));
        expect(true, vm.stableElement(numbers, 0).isEmpty() && vm.fixedAddress(numbers).isEmpty());
        expect(true, vm.methodHandleTarget(root(vm, program, "HANDLE")).toString().startsWith("java.lang.invoke."));
        BoxLayout box = vm.boxLayout(BasicType.INT).orElseThrow();
        BoxCache cache = box.cache().orElseThrow();
        expect(true, vm.isIntact(cache, vm.fieldNamed(box.type(), "value").orElseThrow()) && vm.cachedBox(cache, 127).isPresent());
        expect(offset(vm, vm.classId(MethodHandle.class), "form"), vm.memberOffsets().form());
        expect(offset(vm, vm.classId(java.lang.ref.Reference.class), "referent"), vm.referentOffset());
        FieldId referent = vm.fieldWithOffset(vm.classId(java.lang.ref.WeakReference.class), vm.referentOffset()).orElseThrow();
        expect("referent", vm.fieldName(referent));
        expect(true, vm.isTrustedFinal(answer) && !vm.isTrustedFinal(referent));
        expect(true, vm.onlyForwards(vm.methodHandleTarget(root(vm, program, "HANDLE"))));
        expect(true, vm.mirrorRecordOffset() >= Layout.Header.HEADER_SIZE);
    }

    static int root(Questions vm, ClassId holder, String field) {
        return ((Constant.Root) vm.constantField(OptionalInt.empty(), vm.fieldNamed(holder, field).orElseThrow()).orElseThrow()).root();
    }

    static int offset(Questions vm, ClassId holder, String field) {
        return vm.fieldOffset(vm.fieldNamed(holder, field).orElseThrow());
    }

    static List<Code.At> find(Questions vm, MethodId method, Class<? extends Instruction> type) {
        return vm.body(method).orElseThrow().code().instructions().stream().filter(at -> type.isInstance(at.instruction())).toList();
    }

    static void expect(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError(actual + " is not " + expected);
        }
    }
}
