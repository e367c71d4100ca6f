// Text outside ASCII passes through the standard streams, names and constants.
// stdin: naïve Ωμέγα 😀\nsecond line
// stderr: érreur 😀
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.*;

public class Text {
    static int größe𝒳() { return 1; }

    public static void main(String[] args) throws Exception {
        var in = new BufferedReader(new InputStreamReader(System.in));
        String line = in.readLine();
        System.out.println(Arrays.asList(line, line.length(), line.toUpperCase(), in.readLine(), in.readLine()));
        System.out.println(Arrays.toString(line.getBytes(StandardCharsets.UTF_16LE)));
        System.out.println(Normalizer.normalize(line, Normalizer.Form.NFD).codePoints().count());
        System.out.println(Arrays.toString("\0\uD800é".toCharArray()).codePoints().sum());
        System.out.println(Text.class.getDeclaredMethod("größe𝒳"));
        System.out.println(line.replaceAll("\\p{IsGreek}+", "<$0>"));
        System.err.println("érreur 😀");
    }
}
