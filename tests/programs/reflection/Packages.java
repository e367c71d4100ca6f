// The boot loader lists the packages of its class files, but not those of arrays or proxies.
import java.lang.reflect.Proxy;
import java.util.*;

public class Packages {
    public static void main(String[] args) throws Exception {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, values) -> null);
        System.out.println(Class.forName("[[I", false, null).getPackage());
        var names = Arrays.stream(Package.getPackages()).map(Package::getName).toList();
        System.out.println(names.contains("java.lang.reflect") + " " + names.contains("java.util.zip.absent"));
        System.out.println(names.contains(proxy.getClass().getPackageName()));
    }
}
