// VarHandles on fields, elements and byte views, in plain and atomic modes.
import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.List;

public class VarHandleAccess {
    static long total;
    byte before = 1, small, after = 2;
    double real;
    final int fixed = 3;

    public static void main(String[] args) throws ReflectiveOperationException {
        var lookup = MethodHandles.lookup();
        VarHandle total = lookup.findStaticVarHandle(VarHandleAccess.class, "total", long.class);
        VarHandle small = lookup.findVarHandle(VarHandleAccess.class, "small", byte.class);
        VarHandle real = lookup.findVarHandle(VarHandleAccess.class, "real", double.class);
        VarHandle element = MethodHandles.arrayElementVarHandle(String[].class);
        VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        var target = new VarHandleAccess();
        String[] strings = {"a"};
        byte[] bytes = new byte[7];
        for (int i = 0; i <= 80; i++) {
            view.set(bytes, 1, i * 0x01020304);
            var results = List.of((long) total.getAndAdd(1L << 33), (byte) small.getAndAdd(target, (byte) 7),
                    (boolean) real.compareAndSet(target, (double) i, i + 1.0), target.before, target.after,
                    (String) element.compareAndExchange(strings, 0, "a", "b"), bytes[1], bytes[4]);
            if (i % 40 == 0) System.out.println(results);
        }
        try {
            lookup.findVarHandle(VarHandleAccess.class, "fixed", int.class).set(target, 4);
        } catch (UnsupportedOperationException e) {
            System.out.println(e.getClass());
        }
    }
}
