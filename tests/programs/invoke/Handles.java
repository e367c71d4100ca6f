// Method handles of every reference kind, and combinators. 130 calls pass the library's own threshold.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

public class Handles {
    static double scale = 1.5;
    private long count;

    private long add(int amount) { return count += amount; }

    @Override
    public String toString() { return "handles"; }

    static int divide(int a, int b) { return a / b; }

    public static void main(String[] args) throws Throwable {
        var lookup = MethodHandles.lookup();
        var create = lookup.findConstructor(Handles.class, methodType(void.class));
        var add = lookup.findVirtual(Handles.class, "add", methodType(long.class, int.class));
        var text = lookup.findVirtual(Object.class, "toString", methodType(String.class));
        var size = lookup.findVirtual(List.class, "size", methodType(int.class));
        var special = lookup.findSpecial(Object.class, "equals", methodType(boolean.class, Object.class),
                Handles.class);
        var set = lookup.findSetter(Handles.class, "count", long.class);
        var get = lookup.findStaticGetter(Handles.class, "scale", double.class);
        var divide = lookup.findStatic(Handles.class, "divide", methodType(int.class, int.class, int.class));
        var safe = MethodHandles.catchException(MethodHandles.insertArguments(divide, 0, 1000),
                ArithmeticException.class, MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0,
                        ArithmeticException.class));
        for (int i = 0; i <= 130; i++) {
            var target = (Handles) create.invokeExact();
            set.invoke(target, i);
            var results = List.of((long) add.invokeExact(target, 2), text.invoke(target), size.invoke(List.of(i)),
                    (boolean) special.invokeExact(target, (Object) target), (double) get.invokeExact(),
                    (int) safe.invokeExact(i % 2));
            if (i < 2 || i > 128) System.out.println(results);
        }
        System.out.println(divide.invokeWithArguments(9, 2));
        System.out.println(lookup.revealDirect(size));
        try {
            long wrong = (long) divide.invokeExact(1, 2);
        } catch (WrongMethodTypeException e) {
            System.out.println(e);
        }
        try {
            lookup.findStatic(Handles.class, "absent", methodType(void.class));
        } catch (NoSuchMethodException e) {
            System.out.println(e);
        }
    }
}
