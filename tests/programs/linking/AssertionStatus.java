// options: -ea -da:AssertionStatus$Quiet -ea:some.place... -esa
// Assertions follow the command line, in the library's own classes too, until a loader is told otherwise.
import java.lang.invoke.*;
import java.util.function.Supplier;

public class AssertionStatus {
    static class Quiet {}
    static class Later {}
    interface Named { default String name() { return "named"; } }
    static class Thing implements Named { int size = 3; static long count; }

    public static void main(String[] args) throws Throwable {
        try { assert args.length > 0 : "no arguments"; } catch (AssertionError e) { System.out.println(e); }
        System.out.println(Quiet.class.desiredAssertionStatus() + " " + String.class.desiredAssertionStatus() + " " + int[].class.desiredAssertionStatus());
        ClassLoader.getSystemClassLoader().setClassAssertionStatus("AssertionStatus$Later", false);
        System.out.println(Quiet.class.desiredAssertionStatus() + " " + Later.class.desiredAssertionStatus() + " " + Thing.class.desiredAssertionStatus());

        // With its assertions on, java.lang.invoke checks what the VM tells it.
        var lookup = MethodHandles.lookup();
        Supplier<Thing> make = Thing::new;
        for (Class<?> type : new Class<?>[] {Named.class, Thing.class}) {
            System.out.println(lookup.findVirtual(type, "name", MethodType.methodType(String.class)).invoke(make.get()));
        }
        System.out.println(lookup.findGetter(Thing.class, "size", int.class).invoke(make.get()) + " " + Thing.class.getDeclaredField("count").get(null));
    }
}
