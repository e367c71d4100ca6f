// Prints the default time zone and locale.
import java.util.*;

public class Zone {
    public static void main(String[] args) {
        System.out.println(java.time.ZoneId.systemDefault());
        System.out.println(Locale.getDefault(Locale.Category.DISPLAY) + " " + Locale.getDefault(Locale.Category.FORMAT));
        System.out.println(System.getProperty("native.encoding") + " grüß");
    }
}
