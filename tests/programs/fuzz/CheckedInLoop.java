// A load that never changes must still stay below the test that makes it safe. After `a[i] = x`, the compiler takes
// `x` for `a[i]`, and then only the test of the store, or a cast of the array, says what class `x` has.
import java.util.Arrays;
import java.util.function.ToLongFunction;

public class CheckedInLoop {
    static final class Link {
        Link next = this;
        long value = 3;
    }

    static final class Holder {
        Link link = new Link();
    }

    /** Taken for another class, it leads outside the memory. */
    static final class Junk {
        int a = -1, b = -1, c = -1, d = -1;
    }

    static final Holder SPARE = new Holder();
    static final Holder[] HOLDERS = new Holder[20];
    static final Holder[][] TABLE = new Holder[20][1];
    static final Object[][] ROWS = new Object[20][];
    static boolean takesSpare;

    static void set(Object[] array, int index, Object value) {
        array[index] = value;
    }

    static long sameArray(Holder[] holders, Object value) {
        long sum = 0;
        for (int i = 0; i < holders.length; i++) {
            set(holders, i, value);
            sum += holders[i].link.next.next.value;
        }
        return sum;
    }

    static long changingArray(Object value) {
        long sum = 0;
        for (Holder[] holders : TABLE) {
            set(holders, 0, value);
            sum += holders[0].link.next.next.value;
        }
        return sum;
    }

    /** Any object fits in an `Object[]`, so it is the cast that fails. */
    static long castAfterStore(Object value) {
        long sum = 0;
        for (Object[] row : ROWS) {
            row[0] = value;
            sum += ((Holder[]) row)[0].link.next.next.value;
        }
        return sum;
    }

    static long chosen(Object value, boolean takesSpare) {
        long sum = 0;
        for (int i = 0; i < HOLDERS.length; i++) {
            set(HOLDERS, i, value);
            Holder stored = HOLDERS[i];
            sum += (takesSpare ? SPARE : stored).link.next.next.value;
        }
        return sum;
    }

    static void run(String name, ToLongFunction<Object> loop, Object good, Runnable change, Object bad) {
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            takesSpare = i % 2 == 0;
            sum += loop.applyAsLong(good);
        }
        change.run();
        try {
            System.out.println(name + " " + loop.applyAsLong(bad));
        } catch (ArrayStoreException | ClassCastException e) {
            System.out.println(name + " " + sum + " " + e.getClass().getName());
        }
    }

    public static void main(String[] args) {
        Runnable nothing = () -> {};
        Arrays.fill(ROWS, new Holder[1]);
        run("same array", value -> sameArray(HOLDERS, value), new Holder(), nothing, new Junk());
        run("changing array", CheckedInLoop::changingArray, new Holder(), nothing, new Junk());
        run("cast", CheckedInLoop::castAfterStore, new Holder(), () -> ROWS[0] = new Object[1], new Junk());
        run("chosen", value -> chosen(value, takesSpare), new Holder(), nothing, new Junk());
    }
}
