// Class files with a few wrong bytes are refused or run, and never harm the VM.
// Which error comes first is up to each VM, so only the counts of refused and accepted mutants are bounded.
// With the arguments FIRST COUNT, it prints the fate of each mutant instead.
import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Mutants {
    /** The classes that are mutated. Their code has no loop, so that a mutant seldom has one. */
    public static class Sample implements Supplier<Object> {
        @Retention(RetentionPolicy.RUNTIME)
        @interface Note { int value() default 1; String[] words() default {"a"}; }

        sealed interface Shape permits Square {
            long SIDES = 4;
            default double area() { return SIDES; }
        }

        record Square(@Note(2) int side, List<String> names) implements Shape {
            public double area() { return side * Shape.super.area(); }
        }

        /** It needs nothing of recent versions, so it is also tried as a class of Java 5. */
        static class Plain implements Cloneable {
            static final String NAME = "plain";
            static long total = 3;
            byte small = 1;
            double[][] grid = new double[2][3];

            synchronized Object work(int i, long wide, Object other) throws CloneNotSupportedException {
                try {
                    synchronized (other) {
                        grid[1][i] += total++ * wide / (float) small;
                    }
                    return other instanceof String ? ((String) other).concat(NAME) : ((Plain) clone()).grid[1][i];
                } catch (ArrayIndexOutOfBoundsException e) {
                    return new int[] {i, small}.length;
                } finally {
                    switch (i) {
                        case 0: small++;
                        case 1: small <<= 2; break;
                        case 2: total = small;
                    }
                }
            }
        }

        @Note(words = {"b", "c"})
        private <T extends Shape> int twice(@Note T shape) throws IllegalStateException {
            class Local { int value() { return (int) shape.area() * 2; } }
            return new Local().value();
        }

        public Object get() {
            try {
                var plain = new Plain();
                ToIntFunction<Shape> measure = shape -> twice(shape) + plain.small;
                return Arrays.asList(measure.applyAsInt(new Square(3, List.of())),
                        plain.work(0, 5, "text"), plain.work(2, 7, plain), plain.work(9, 0, this));
            } catch (CloneNotSupportedException e) {
                return e;
            }
        }
    }

    static final String SAMPLE = "Mutants$Sample";
    static final Map<String, byte[]> ORIGINALS = new TreeMap<>();

    static class Loader extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>(ORIGINALS);

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            byte[] bytes = files.get(name);
            if (known != null) return known;
            return bytes == null ? super.loadClass(name, resolve) : defineClass(name, bytes, 0, bytes.length);
        }
    }

    static void reflect(Class<?> type) {
        List<Supplier<Object>> questions = List.of(type::getAnnotations, type::getDeclaredClasses,
                type::getEnclosingMethod, type::getSimpleName, type::getNestMembers, type::getPermittedSubclasses,
                type::toGenericString, () -> Arrays.toString(type.getRecordComponents()),
                () -> Arrays.toString(type.getDeclaredFields()), () -> {
                    for (Method method : type.getDeclaredMethods()) {
                        method.getParameters();
                        method.getParameterAnnotations();
                        method.getDefaultValue();
                    }
                    return null;
                });
        for (var question : questions) {
            try {
                question.get();
            } catch (Throwable refusal) {
                // Any exception is a fair answer about a damaged attribute.
            }
        }
    }

    static String fate(int number) {
        var random = new SplittableRandom(number);
        var names = List.copyOf(ORIGINALS.keySet());
        String name = random.nextBoolean() ? SAMPLE + "$Plain" : names.get(random.nextInt(names.size()));
        byte[] bytes = ORIGINALS.get(name).clone();
        if (name.endsWith("Plain") && random.nextBoolean()) bytes[7] = 49;
        for (int changes = random.nextInt(1, 3); changes > 0; changes--) {
            // The first half is mostly names.
            int at = random.nextInt(random.nextInt(4) == 0 ? 8 : bytes.length / 2, bytes.length);
            bytes[at] = (byte) (random.nextBoolean() ? random.nextInt() : bytes[at] + random.nextInt(-2, 3));
        }
        var loader = new Loader();
        loader.files.put(name, bytes);
        try {
            reflect(loader.loadClass(name));
            Class.forName(name, true, loader);
            var sample = (Supplier<?>) loader.loadClass(SAMPLE).getConstructor().newInstance();
            return "ran " + String.valueOf(sample.get()).replaceAll("[@/]\\w+|[^ -~]", "");
        } catch (Throwable e) {
            return "threw " + e.getClass().getSimpleName() + " | " + name + " " + bytes[7] + " "
                    + String.valueOf(e.getMessage()).replaceAll("[^!-~]+", " ");
        }
    }

    public static void main(String[] args) throws IOException {
        for (String suffix : new String[] {"", "$Note", "$Shape", "$Square", "$Plain", "$1Local"}) {
            try (InputStream in = Mutants.class.getResourceAsStream(SAMPLE + suffix + ".class")) {
                ORIGINALS.put(SAMPLE + suffix, in.readAllBytes());
            }
        }
        // Each loader defines the host of the nest too.
        try (InputStream in = Mutants.class.getResourceAsStream("Mutants.class")) {
            ORIGINALS.put("Mutants", in.readAllBytes());
        }
        if (args.length == 2) {
            int first = Integer.parseInt(args[0]), count = Integer.parseInt(args[1]);
            for (int i = first; i < first + count; i++) System.out.println(i + " " + fate(i));
            return;
        }
        int ran = 0, count = 400;
        for (int i = 0; i < count; i++) ran += fate(i).startsWith("ran") ? 1 : 0;
        System.out.println(ran > count / 20 ? "some ran" : "too few ran");
        System.out.println(ran < count / 2 ? "most were refused" : "too many ran");
    }
}
