package siphon.standby;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps a VM busy while it waits for its program, with what most programs do. The first use of each of these
 * features loads hundreds of classes.
 *
 * <p>A step may leave no trace that a program could depend on: no output, property, file or thread.
 */
record Rehearsal(int number, String text) {
    /** Returns false if there is no such step. Steps are short, since a program that arrives waits for one. */
    static boolean perform(int step) {
        List<Rehearsal> items = new ArrayList<>(List.of(new Rehearsal(1, "one"), new Rehearsal(2, "two")));
        Object first = items.getFirst();
        Object result = switch (step) {
            case 0 -> items.removeIf(item -> item.number() > step);
            case 1 -> "step " + step;
            case 2 -> "text " + items.getLast().text() + ", long " + (long) step + ", double " + step / 3.0;
            case 3 -> String.format("%s %,d %.2f%n", "", step, 0.5);
            case 4 -> new Scanner("1 two\n").nextInt();
            case 5 -> first.toString();
            case 6 -> first.hashCode() != 0 && first.equals(items.getLast());
            case 7 -> switch (first) {
                case Rehearsal(int number, _) -> number;
                default -> 0;
            };
            case 8 -> items.stream().sorted(Comparator.comparing(Rehearsal::text)).map(Rehearsal::text)
                    .collect(Collectors.joining());
            case 9 -> IntStream.range(0, step).filter(number -> number > 1).boxed().collect(Collectors.toList());
            default -> null;
        };
        return result != null;
    }
}
