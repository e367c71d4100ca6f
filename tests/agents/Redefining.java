import static java.lang.constant.ConstantDescs.*;

import java.lang.annotation.*;
import java.lang.classfile.*;
import java.lang.classfile.Annotation;
import java.lang.classfile.attribute.*;
import java.lang.classfile.instruction.LineNumber;
import java.lang.constant.ClassDesc;
import java.lang.instrument.ClassDefinition;
import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.function.IntSupplier;

/// New calls of every kind get the new code, old frames finish in the old, and a refused change changes nothing.
public class Redefining extends Agent {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE})
    @interface Tag {
        String value();

        long size() default 1L << 40;
    }

    interface Greeter {
        default int greet() {
            return 1000;
        }
    }

    @Tag("old")
    static class Subject implements Greeter, IntSupplier {
        static int initializations;
        static final IntSupplier LAMBDA = () -> 1000;

        static {
            initializations++;
        }

        @Tag(value = "old method", size = 7)
        static int direct(@Tag("parameter") int addend) {
            return 1000 + addend;
        }

        public synchronized int getAsInt() {
            return own();
        }

        private int own() {
            return 1000;
        }

        /// What comes after the call has never run before, so it is linked when the method is obsolete.
        static String straddle(Callable<?> middle) throws Exception {
            middle.call();
            try {
                IntSupplier late = () -> 1000;
                throw new IllegalStateException(1000 + " " + direct(0) + " " + late.getAsInt() + " " + new TreeSet<>(List.of(1000)));
            } catch (IllegalStateException caught) {
                return caught.getMessage();
            }
        }

        static long loop(Callable<?> middle) throws Exception {
            long own = 0, called = 0;
            for (int i = 0; i < 400_000; i++) {
                if (i == 200_000) middle.call();
                own += 1000;
                called += direct(0);
            }
            return called - own;
        }

        static int recurse(int depth, Callable<?> bottom) throws Exception {
            if (depth == 5 && bottom != null) bottom.call();
            return depth == 0 ? 0 : recurse(depth - 1, bottom) + 1000;
        }

        static StackTraceElement place() {
            return new Throwable().getStackTrace()[0];
        }
    }

    static class Heir extends Subject {}

    static final MethodHandle DIRECT, VIRTUAL;

    static {
        try {
            DIRECT = MethodHandles.lookup().findStatic(Subject.class, "direct", MethodType.methodType(int.class, int.class));
            VIRTUAL = MethodHandles.lookup().findVirtual(Subject.class, "getAsInt", MethodType.methodType(int.class));
        } catch (ReflectiveOperationException error) {
            throw new AssertionError(error);
        }
    }

    static final byte[] ORIGINAL = bytesOf(Subject.class);
    static final Subject HEIR = new Heir();
    static final IntSupplier REFERENCE = HEIR::getAsInt;

    static int[] callAll(Method method) throws Throwable {
        return new int[] {
            Subject.direct(0), HEIR.getAsInt(), ((IntSupplier) HEIR).getAsInt(), HEIR.greet(), Subject.LAMBDA.getAsInt(),
            REFERENCE.getAsInt(), (int) DIRECT.invokeExact(0), (int) VIRTUAL.invokeExact(HEIR), (int) method.invoke(null, 0)
        };
    }

    static Callable<?> changeTo(int value) {
        byte[] bytes = replace(ORIGINAL, 1000, value);
        return () -> redefine(Subject.class, bytes);
    }

    static void calls() throws Throwable {
        Method method = Subject.class.getDeclaredMethod("direct", int.class);
        for (int value = 1; value <= 3; value++) {
            for (int i = 0; i < 20_000; i++) callAll(method);
            first.redefineClasses(
                new ClassDefinition(Subject.class, replace(ORIGINAL, 1000, value)),
                new ClassDefinition(Greeter.class, replace(bytesOf(Greeter.class), 1000, -value)));
            show("calls", () -> Arrays.toString(callAll(method)));
        }
        show("initializations", () -> Subject.initializations);
        show("a later subclass", () -> new Subject() {}.getAsInt());
    }

    static void frames() throws Exception {
        show("straddling", () -> Subject.straddle(changeTo(4)));
        show("loop", () -> Subject.loop(changeTo(5)));
        for (int i = 0; i < 5_000; i++) Subject.recurse(10, null);
        show("recursion", () -> Subject.recurse(10, changeTo(600)));

        Semaphore arrived = new Semaphore(0), released = new Semaphore(0);
        List<Thread> threads = new ArrayList<>();
        String[] answers = new String[4];
        for (int i = 0; i < answers.length; i++) {
            int number = i;
            changeTo(10 + i).call();
            threads.add((i % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> {
                try {
                    answers[number] = Subject.straddle(() -> {
                        arrived.release();
                        released.acquire();
                        return null;
                    });
                } catch (Exception error) {
                    throw new AssertionError(error);
                }
            }));
            arrived.acquire();
        }
        Callable<?> again = changeTo(20);
        for (int i = 0; i < 30; i++) again.call();
        System.gc();
        released.release(answers.length);
        for (Thread thread : threads) thread.join();
        show("waiting threads", () -> Arrays.toString(answers));
    }

    static void descriptions() throws Exception {
        redefine(Subject.class, ORIGINAL);
        Method unread = Subject.class.getDeclaredMethod("direct", int.class);
        show("before", () -> Subject.place() + " " + Heir.class.getAnnotation(Tag.class).value());
        var tag = Annotation.of(ClassDesc.of(Tag.class.getName()), AnnotationElement.ofString("value", "new"), AnnotationElement.ofLong("size", 9));
        ClassTransform relabel = ClassTransform.transformingMethods(MethodTransform.endHandler(method -> method.with(RuntimeVisibleAnnotationsAttribute.of(tag))))
            .andThen(ClassTransform.endHandler(builder -> builder.with(RuntimeVisibleAnnotationsAttribute.of(tag))));
        redefine(Subject.class, rewrite(ORIGINAL, relabel.andThen(ClassTransform.transformingMethodBodies(
            (code, element) -> code.with(element instanceof LineNumber line ? LineNumber.of(line.line() + 500) : element)))));
        show("after", () -> Subject.place() + " " + Heir.class.getAnnotation(Tag.class).value() + Subject.class.getAnnotation(Tag.class).size());
        for (Method method : List.of(unread, Subject.class.getDeclaredMethod("direct", int.class))) {
            show("annotations", () -> method.getAnnotation(Tag.class).size() + " " + ((Tag) method.getParameterAnnotations()[0][0]).value()
                + " " + ((Tag) method.getAnnotatedReturnType().getAnnotations()[0]).value());
        }
    }

    static void refusals() throws Exception {
        changeTo(30).call();
        Map<String, ClassTransform> changes = new LinkedHashMap<>();
        changes.put("a new field", ClassTransform.endHandler(builder -> builder.withField("added", CD_int, 0)));
        changes.put("a new method", ClassTransform.endHandler(builder -> builder.withMethodBody("added", MTD_void, ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC, CodeBuilder::return_)));
        changes.put("no method", ClassTransform.dropping(element -> element instanceof MethodModel method && method.methodName().equalsString("place")));
        changes.put("no interfaces", ClassTransform.dropping(element -> element instanceof Interfaces));
        changes.put("no nest", ClassTransform.dropping(element -> element instanceof NestHostAttribute));
        changes.put("a final class", ClassTransform.endHandler(builder -> builder.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SUPER)));
        changes.put("no lock", ClassTransform.transformingMethods((builder, element) -> {
            if (element instanceof AccessFlags flags) builder.withFlags(flags.flagsMask() & ~ClassFile.ACC_SYNCHRONIZED);
            else builder.with(element);
        }));
        changes.put("a future version", ClassTransform.endHandler(builder -> builder.withVersion(99, 0)));
        changes.forEach((label, change) -> show(label, () -> redefine(Subject.class, rewrite(ORIGINAL, change))));
        show("unverifiable", () -> redefine(Subject.class, replace(ORIGINAL, 1000, 1f)));
        show("cut short", () -> redefine(Subject.class, Arrays.copyOf(ORIGINAL, 100)));
        show("empty", () -> redefine(Subject.class, new byte[0]));
        show("another class", () -> redefine(Subject.class, bytesOf(Heir.class)));
        for (Class<?> type : List.of(int.class, int[].class, Subject.LAMBDA.getClass())) {
            show("modifiable " + first.isModifiableClass(type), () -> {
                try {
                    return redefine(type, ORIGINAL);
                } catch (Exception refusal) {
                    return refusal.getClass();
                }
            });
        }
        show("one of two", () -> {
            first.redefineClasses(new ClassDefinition(Subject.class, ORIGINAL), new ClassDefinition(Heir.class, ORIGINAL));
            return "done";
        });
        show("unchanged", () -> Subject.direct(0));
    }

    public static class Guest implements IntSupplier {
        public int getAsInt() {
            return 1000;
        }

        public static Throwable fail() {
            return new Throwable();
        }
    }

    /// Old versions are unloaded, unless a backtrace needs them, and do not keep their class loaded.
    static void unloading() throws Exception {
        byte[] bytes = bytesOf(Guest.class);
        Class<?> guest = new ClassLoader(null) {
            Class<?> define() {
                return defineClass(Guest.class.getName(), bytes, 0, bytes.length);
            }
        }.define();
        var instance = (IntSupplier) guest.getConstructor().newInstance();
        Throwable early = null;
        long sum = 0;
        // Together they are larger than the limit on classes that the test sets.
        String ballast = "x".repeat(60_000);
        byte[] large = rewrite(replace(bytes, 1000, 2), ClassTransform.endHandler(builder -> builder.constantPool().utf8Entry(ballast)));
        for (int round = 0; round < 600; round++) {
            redefine(guest, large);
            for (int i = round % 100 == 0 ? 20_000 : 1; i > 0; i--) sum += instance.getAsInt();
            if (round == 1) early = (Throwable) guest.getMethod("fail").invoke(null);
        }
        System.out.println(sum + " " + early.getStackTrace()[0]);
        var reference = new java.lang.ref.WeakReference<>(guest);
        guest = null;
        instance = null;
        early = null;
        for (int i = 0; i < 5 && reference.get() != null; i++) System.gc();
        System.out.println("unloaded: " + (reference.get() == null));
    }

    public static void main(String[] arguments) throws Throwable {
        calls();
        frames();
        descriptions();
        refusals();
        unloading();
    }
}
