import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import siphon.exam.Exam;
import siphon.jit.MethodId;

/// A routine to convert.
///
/// @param original makes it afresh, since converting changes it
/// @param outcome what it should give for an input
record Subject(String name, Supplier<Routine> original, List<long[]> inputs, Function<long[], Object> outcome) {
    private static final int INPUTS = 8;

    /// The VM says what it should give.
    static Subject of(Exam exam, MethodId method) {
        List<long[]> all = exam.inputs(method);
        List<long[]> inputs = Stream.generate(() -> all.get(exam.random().nextInt(all.size()))).limit(INPUTS).toList();
        Supplier<Routine> original = () -> Translator.translate(exam.vm(), method);
        return new Subject(method.toString(), original, inputs, input -> exam.run(method, input));
    }

    /// Its jumps go anywhere, so many are irreducible, which no Java is.
    static Subject random(Random random, int size) {
        long seed = random.nextLong();
        Supplier<Routine> original = () -> randomRoutine(new Random(seed), size);
        Routine model = original.get();
        List<long[]> inputs = List.of(new long[] {1, 2, 3}, random.longs(3, -1000, 1000).toArray());
        return new Subject("a random routine", original, inputs, input -> run(model, input));
    }

    static Object run(Routine routine, long[] input) {
        var arguments = new int[input.length];
        for (int index = 0; index < input.length; index++) {
            arguments[index] = (int) input[index];
        }
        try {
            return routine.run(arguments);
        } catch (ArithmeticException e) {
            return new Exam.Threw(e.getClass().getName());
        } catch (IllegalStateException e) {
            return e.getMessage();
        }
    }

    /// Each block goes on to the next, or while there is fuel, perhaps to another.
    private static Routine randomRoutine(Random random, int size) {
        List<Variable> variables = List.of(new Variable("a"), new Variable("b"), new Variable("c"));
        Supplier<Variable> any = () -> variables.get(random.nextInt(variables.size()));
        var fuel = new Variable("fuel");
        var test = new Variable("test");
        var routine = new Routine(variables);
        for (int count = 0; count <= size; count++) {
            routine.addBlock();
        }
        routine.entry().add(fuel, Operation.COPY, new Constant(0xfff));
        for (BasicBlock block : routine.blocks.subList(0, size)) {
            switch (random.nextInt(4)) {
                case 0 -> block.add(any.get(), Operation.COPY, any.get());
                case 1 -> block.add(any.get(), Operation.SUBTRACT, any.get(), any.get());
                case 2 -> block.add(any.get(), Operation.ADD, any.get(), new Constant(1 + 2 * random.nextInt(50)));
                default -> {}
            }
            if (random.nextInt(3) > 0) {
                block.add(fuel, Operation.SHIFT_RIGHT, fuel, new Constant(1));
                block.add(test, Operation.AND, any.get(), fuel);
                block.add(test, Operation.AND, test, new Constant(1));
                block.operand = test;
                block.addCase(1, routine.blocks.get(random.nextInt(1, size + 1)));
            }
            block.addJump(routine.blocks.get(block.index + 1));
        }
        routine.blocks.getLast().add(test, Operation.SUBTRACT, variables.get(0), variables.get(1));
        routine.blocks.getLast().operand = test;
        return routine;
    }
}
