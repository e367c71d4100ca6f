// Lambdas and method references of every kind, with the adaptations that each needs.
import java.io.Serializable;
import java.util.*;
import java.util.function.*;

public class Lambdas {
    interface Marker {}
    interface Loose { Object apply(String text); }
    interface Tight { String apply(String text); }
    interface Bridged extends Loose, Tight {}

    private long base = 1L << 40;

    private long plus(long value) { return base + value; }

    static Runnable constant() { return () -> {}; }

    List<Object> results(int i, double d, char c) {
        Supplier<String> capturing = () -> "" + i + d + c + base;
        Function<Integer, Long> widening = this::plus;
        ToDoubleFunction<String> unbound = String::length;
        IntFunction<long[]> array = long[]::new;
        BiFunction<String, String, List<String>> varargs = Arrays::asList;
        ToIntFunction<List<String>> onInterface = List::size;
        Function<String, Object> constructor = StringBuilder::new;
        Loose bridged = (Bridged & Marker & Serializable) String::strip;
        return List.of(capturing.get(), widening.apply(i), unbound.applyAsDouble("abc"), array.apply(i).length,
                onInterface.applyAsInt(varargs.apply("a", "b")), constructor.apply("new"), bridged.apply(" s "),
                bridged instanceof Marker, constant() == constant(), capturing.getClass().isHidden());
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        for (int i = 0; i <= 70; i++) {
            var results = new Lambdas().results(i, i / 4.0, 'c');
            if (i % 70 == 0) System.out.println(results);
        }
        Function raw = (Function<String, Integer>) String::length;
        try {
            raw.apply(1);
        } catch (ClassCastException e) {
            System.out.println(e);
        }
    }
}
