// Reflection changes a cached box, and compiled code must then box as the library does.
// options: --add-opens=java.base/java.lang=ALL-UNNAMED
import java.lang.reflect.Field;

public class TamperedCache {
    static int throughInteger(int value) {
        Integer box = value;
        return box;
    }

    static long throughLong(long value) {
        Long box = value;
        return box;
    }

    static Field opened(Class<?> holder, String name) throws ReflectiveOperationException {
        Field field = holder.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        opened(Integer.class, "value").setInt(Integer.valueOf(-77), 5);
        Long[] cache = (Long[]) opened(Class.forName("java.lang.Long$LongCache"), "cache").get(null);
        cache[128 - 77] = 1000L;
        long sum = 0;
        for (int i = 0; i < 2000; i++) sum += throughInteger(-70 - i % 10) + 3 * throughLong(-70 - i % 10);
        System.out.println(sum);
    }
}
