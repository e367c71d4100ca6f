// Searches mix one-byte and two-byte strings and separators.
import java.util.Arrays;

public class NonAsciiSeparator {
    static int[] search(String text, String separator) {
        char c = separator.charAt(0);
        return new int[] {
            text.indexOf(separator), text.indexOf(c, 2), text.lastIndexOf(separator), text.lastIndexOf(c),
            text.split(separator).length, text.compareTo(separator), text.replace(separator, "").hashCode()
        };
    }

    public static void main(String[] args) {
        for (int round = 0; round <= 10; round++) {
            // The low byte of the arrow is U+0092, which a narrowing search would find.
            for (String text : new String[] {"a§b§c\u0092", "a→b§c→d", "x😀y😀"}) {
                for (String separator : new String[] {"§", "→", "😀", "→b"}) {
                    int[] row = search(text, separator);
                    if (round % 10 == 0) System.out.println(Arrays.toString(row));
                }
            }
        }
    }
}
