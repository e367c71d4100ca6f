// Static initializers link lambdas, run streams and use an enum that is itself being initialized.
import java.util.*;
import java.util.stream.*;

public class StreamsInInitializer {
    enum Coin {
        PENNY(1), NICKEL(5), DIME(10);

        static final Map<Integer, Coin> BY_VALUE = Stream.of(values()).collect(Collectors.toMap(c -> c.value, c -> c));
        final int value;

        Coin(int value) { this.value = value; }
    }

    static final Map<Coin, Long> COUNTS = IntStream.range(0, 300).mapToObj(i -> Coin.BY_VALUE.get(i % 11))
            .filter(Objects::nonNull)
            .collect(Collectors.groupingBy(c -> c, () -> new EnumMap<>(Coin.class), Collectors.counting()));

    public static void main(String[] args) {
        System.out.println(COUNTS);
        System.out.println(EnumSet.complementOf(EnumSet.of(Coin.valueOf("NICKEL"))));
    }
}
