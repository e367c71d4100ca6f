import java.io.File;
import java.nio.file.FileSystems;
import java.text.NumberFormat;
import java.util.*;
import java.util.jar.JarFile;

/** What `main` sets before a class's first use counts, although the boot image has used that class. */
public class SetBeforeFirstUse {
    public static void main(String[] args) {
        System.setProperty("java.util.Arrays.useLegacyMergeSort", "true");
        System.getProperties().put("java.locale.providers", "SPI");
        Properties properties = new Properties(System.getProperties());
        properties.setProperty("jdk.util.jar.version", "11");
        properties.setProperty("user.timezone", "Asia/Tokyo");
        System.setProperties(properties);

        // The usual sort notices that this comparator contradicts itself.
        var random = new Random(1);
        Arrays.sort(random.ints(3000).boxed().toArray(Integer[]::new), (_, _) -> random.nextInt(3) - 1);
        System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234.5));
        System.out.println(NumberFormat.getCurrencyInstance(Locale.US).format(3).contains("$"));
        System.out.println(JarFile.runtimeVersion() + " " + TimeZone.getDefault().getID());

        // Now it is too late.
        System.setProperty("java.util.Arrays.useLegacyMergeSort", "false");
        System.setProperty("java.locale.providers", "CLDR");
        Arrays.sort(random.ints(3000).boxed().toArray(Integer[]::new), (_, _) -> random.nextInt(3) - 1);
        System.out.println(String.format(Locale.ITALY, "%,.2f", 1234.5));

        // These were read before `main`.
        System.setProperty("line.separator", "|");
        System.setProperty("user.dir", "/nowhere");
        System.out.printf("%s%n", new File("a").getAbsolutePath().startsWith("/nowhere"));
        System.out.println(FileSystems.getDefault().getPath("a").toAbsolutePath().startsWith("/nowhere"));
    }
}
