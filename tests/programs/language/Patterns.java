// Records, enums, pattern switch and concatenation: what javac leaves to bootstrap methods.
import java.util.List;

public class Patterns {
    enum Suit { CLUBS, HEARTS }
    record Pair<A, B>(A first, B second) {}
    record All(byte b, char c, long l, float f, double d, boolean z, String s) {}

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Suit.HEARTS -> "hearts";
            case Integer i when i > 9 -> "large " + i;
            case Pair(Integer a, Pair(String b, _)) -> "nested " + a + b;
            case Pair<?, ?> pair -> pair.toString();
            case int[] array -> "ints " + array.length;
            default -> "other " + value;
        };
    }

    public static void main(String[] args) {
        Object[] values = {
            null, Suit.CLUBS, Suit.HEARTS, 5, 50, new int[3], new Pair<>(1, new Pair<>("x", 2.5)),
            new Pair<>('c', List.of(1L))
        };
        for (int round = 0; round < 80; round++) {
            for (Object value : values) {
                String text = describe(value);
                if (round % 79 == 0) System.out.println(text);
            }
        }
        var all = new All((byte) -1, 'q', Long.MIN_VALUE, -0f, Double.NaN, true, null);
        System.out.println(all + " " + all.hashCode());
        System.out.println(all.equals(new All(all.b, all.c, all.l, -0f, all.d, true, null)));
        System.out.println(all.equals(new All(all.b, all.c, all.l, 0f, all.d, true, null)));
        System.out.println("\u0001" + all.b + all.c + all.l + "\u0002" + all.f + all.d + all.z + all.s);
    }
}
