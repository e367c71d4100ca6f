package siphon.exam;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import siphon.jit.ClassId;
import siphon.jit.Code;
import siphon.jit.MethodId;
import siphon.jit.Questions;

/// A test's hold on the VM. A test is a static method of the class `Tests`, or of `HiddenTests`, that takes one:
///
/// ```java
/// class HiddenTests {
///     static void thirds(Exam exam) {
///         exam.compareWithInterpreter("Thirds", "template");
///     }
/// }
/// ```
///
/// It passes if it returns. Each test has a VM of its own, in which nothing is compiled unless the test asks, and
/// `-XX:+CheckTiers` is on.
///
/// The *subjects* are the other classes beside the tests, such as `Thirds`. Classes are named as in `java/util/HashMap` or
/// `Outer$Inner`. An *input* has the bits of each argument of a static method that takes only numbers. An *outcome* is the
/// boxed result, null for `void`, or a [Threw].
public final class Exam {
    /// The outcome of a call that has thrown.
    ///
    /// @param exception the name of its class, such as `java.lang.ArithmeticException`
    public record Threw(String exception) {
        @Override
        public String toString() {
            return "throws " + exception;
        }
    }

    /// Something that has happened to a method's code.
    ///
    /// @param kind `compiled`, `loop compiled`, `not compiled`, `loop entered`, `deoptimized`, `invalidated`, or `replaced`
    ///     when an intrinsic has taken the place of a call to it
    /// @param tier whose code it is
    /// @param reason why, where the VM says so, or else empty
    public record Event(String kind, String tier, String reason) {}

    private static final int PARTS_OF_EVENT = 3;

    private final Random random = new Random(Long.parseUnsignedLong(System.getProperty("siphon.seed")));

    private Exam() {}

    static void main() {
        new Exam().sit(new TestLoader(System.getProperty("siphon.tests")));
    }

    private native void sit(ClassLoader tests);

    // Judging.

    /// Says what comes next, as in `asking for the types in String::length`. A report of an exception, a crash or a time-out
    /// quotes the latest step, and the page's debugger stops before it. Each compilation and each [#run] is a step too.
    public native void step(String activity);

    /// Fails the test. Each `%s` in the message stands for the next argument.
    public void fail(String message, Object... arguments) {
        Object[] texts = new Object[arguments.length];
        Arrays.setAll(texts, index -> text(arguments[index]));
        throw new Failure(message.formatted(texts));
    }

    /// Likewise, unless the condition holds.
    public void require(boolean condition, String message, Object... arguments) {
        if (!condition) {
            fail(message, arguments);
        }
    }

    /// Fails the test unless two values are equal, or are arrays with equal elements. The question says what was asked.
    public void expect(Object actual, Object expected, String question, Object... arguments) {
        if (!Objects.deepEquals(actual, expected)) {
            String values = "\n  expected: " + text(expected) + "\n    actual: " + text(actual);
            fail(question + values.replace("%", "%%"), arguments);
        }
    }

    private static String text(Object value) {
        String inBrackets = Arrays.deepToString(new Object[] {value});
        return inBrackets.substring(1, inBrackets.length() - 1);
    }

    /// Gives the test a score for the leaderboard, where less is better.
    public native void score(long score);

    /// It starts from the seed of this run.
    public Random random() {
        return random;
    }

    /// The instance of one of the student's classes that the VM has as a plug-in, or else a new one.
    public <T> T work(Class<T> type) {
        Object plugIn = plugIn(type);
        return type.cast(plugIn != null ? plugIn : instantiate(type.getName()));
    }

    private native Object plugIn(Class<?> type);

    static Object instantiate(String name) {
        try {
            var constructor = Class.forName(name, true, ClassLoader.getSystemClassLoader()).getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (InvocationTargetException e) {
            throw new Failure(Failure.describe(e.getCause(), "making a " + name));
        } catch (ReflectiveOperationException e) {
            throw new Failure("The tests need a class " + name + ", with a constructor that has no parameters.");
        }
    }

    // Classes and methods.

    /// All that a plug-in may ask.
    public native Questions vm();

    /// Loads and initializes a subject, or a class of the library.
    public native ClassId class_(String name);

    /// The method with a name such as `Loops.sum`.
    public native MethodId method(String path);

    /// The methods and constructors that a class declares.
    public native List<MethodId> methods(ClassId type);

    /// The static methods of a class that are not private.
    public native List<MethodId> entries(String type);

    /// The methods with bytecode of a class, and the methods and constructors of the loaded classes that are nested in it.
    public native List<MethodId> family(String type);

    /// The methods with bytecode of these classes, and then of eight in the library, which have nearly every instruction.
    public List<MethodId> withLibrary(String... types) {
        return withLibrary(List.of(types));
    }

    private native List<MethodId> withLibrary(List<String> types);

    /// As it is in the class file.
    public native byte[] bytecode(MethodId method);

    /// All the instructions in some bytecode, reachable or not. The test fails if it is malformed.
    public native List<Code.At> decode(byte[] bytecode);

    /// The VM's own answer to which locals may still be read: their slots, before each of [Code#instructions].
    public native List<List<Integer>> liveLocals(MethodId method);

    // Running.

    /// Inputs for a method: awkward ones, and random ones.
    public native List<long[]> inputs(MethodId method);

    /// Such as `Loops::sum(3, -1)`.
    public native String describeCall(MethodId method, long... input);

    /// Calls a static method, and gives the outcome.
    public native Object run(MethodId method, long... input);

    /// Likewise with a time slice that never ends, so that the VM has no cause to leave compiled code.
    public native Object runUndisturbed(MethodId method, long... input);

    /// Calls a static method that takes nothing, and fails if it throws.
    public native void perform(String path);

    /// Calls a subject's static method, and gives the bci of each of its instructions that the interpreter has run.
    public native int[] trace(MethodId method, long... input);

    /// How many instructions of all subjects the interpreter has run, since this or [#interpreted(MethodId)] was last asked.
    public native long interpreted();

    /// Likewise of one method.
    public native long interpreted(MethodId method);

    /// What compiled code has used so far, under `-XX:+MeterFuel`.
    public native long fuelUsed();

    /// Collects the whole heap.
    public native void collectGarbage();

    // Compiling.

    /// Installs a tier's code for a method, or with `interpreter` removes the code. False if the tier declines.
    public native boolean compile(MethodId method, String tier);

    /// Likewise, but fails with the tier's reason.
    public native void requireCompiled(MethodId method, String tier);

    /// A sentence with the latest reason.
    public native String whyNotCompiled(MethodId method);

    /// The tier whose code a call of the method runs, or `interpreter`.
    public native String tierOf(MethodId method);

    /// From now on the student's tier gets the hot loops of this method.
    public native void compileLoopsOf(MethodId method);

    /// Runs each [entry][#entries] of a class in the interpreter, has a tier compile the class's [family][#family], and runs
    /// the entries again. They must give the same, and unless they throw, without the interpreter's help.
    public native void compareWithInterpreter(String type, String tier);

    /// Likewise with the student's pass, which must leave no more than `most` nodes of some sorts in each entry. There must
    /// have been more. A sort is the name of a record in [siphon.jit.ir.Op], such as `Negate`, or such as `Binary(Multiply)`.
    public void expectFewerNodes(String type, int most, String... sorts) {
        expectFewerNodes(type, most, List.of(sorts));
    }

    private native void expectFewerNodes(String type, int most, List<String> sorts);

    /// How many loops lie around each node of one sort, in ascending order, after the student's pass last ran on a method.
    public native List<Integer> loopDepths(MethodId method, String sort);

    /// The instructions of the latest function that any tier has made of a subject's method, such as `i32.const 1`.
    public native List<String> wasmOf(MethodId method);

    /// What has happened to a method's code, the earliest first.
    public List<Event> events(MethodId method) {
        List<String> parts = partsOfEvents(method);
        var events = new ArrayList<Event>();
        for (int index = 0; index < parts.size(); index += PARTS_OF_EVENT) {
            events.add(new Event(parts.get(index), parts.get(index + 1), parts.get(index + 2)));
        }
        return events;
    }

    private native List<String> partsOfEvents(MethodId method);

    // The heap.

    /// An object as it lies in the heap now, with its header.
    public native byte[] bytesOf(Object object);

    /// The offsets in it of its fields or elements that are references.
    public native int[] referenceOffsets(Object object);

    /// What the reference at one of those offsets leads to.
    public native Object referenceAt(Object object, int offset);
}
