// Says whether two closed parts of java.base are within reach.
public class Internals {
    public static void main(String[] args) throws ReflectiveOperationException {
        System.out.println(String.class.getDeclaredField("value").trySetAccessible());
        System.out.println(Class.forName("jdk.internal.misc.VM").getMethod("isBooted").canAccess(null));
    }
}
