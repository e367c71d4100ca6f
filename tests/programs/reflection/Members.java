// Reflective calls, fields and arrays, with their conversions and refusals.
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Members {
    static final long CONSTANT = 7;
    private final short small = Short.parseShort("3");

    private Members(int checked) throws java.io.IOException {
        if (checked < 0) throw new java.io.IOException("negative");
    }

    <T> double mix(long a, float b, List<? super T> c, char... d) { return a + b + small + d.length; }

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(Arrays.asList(e.getClass(), e instanceof InvocationTargetException ? e.getCause() : ""));
        }
    }

    public static void main(String[] args) throws Exception {
        var constructor = Members.class.getDeclaredConstructor(int.class);
        Method mix = Members.class.getDeclaredMethod("mix", long.class, float.class, List.class, char[].class);
        Field small = Members.class.getDeclaredField("small"), constant = Members.class.getDeclaredField("CONSTANT");
        System.out.println(List.of(constructor, mix.toGenericString(), small, List.of(mix.getParameters())));
        small.setAccessible(true);
        Members target = constructor.newInstance('a');
        double sum = 0;
        for (int i = 0; i < 80; i++) {
            small.setShort(target, (short) i);
            sum += (double) mix.invoke(target, i, (byte) 1, null, new char[2]) + small.getLong(target);
        }
        System.out.println(sum);
        show(() -> constructor.newInstance(-1));
        show(() -> constructor.newInstance(1L));
        show(() -> mix.invoke(target));
        show(() -> mix.invoke("wrong", 1, 1, null, null));
        show(() -> mix.invoke(null, 1, 1, null, null));
        show(() -> constant.get(null));
        show(() -> { constant.setLong(null, 8); return "set"; });
        show(() -> String.class.getDeclaredField("value").get("closed"));
        show(() -> String.class.getDeclaredField("value").trySetAccessible());
        show(() -> Number.class.getConstructor().newInstance());
        show(() -> CharSequence.class.getMethod("length").invoke("four"));
        show(() -> Arrays.deepToString((Object[]) Array.newInstance(char.class, 2, 0)));
        show(() -> { long[] longs = {0}; Array.set(longs, 0, 'a'); return Array.getDouble(longs, 0); });
        show(() -> Array.getInt(new long[1], 0));
        show(() -> Array.get(new long[1], 1));
        show(() -> Array.newInstance(void.class, 1));
    }
}
