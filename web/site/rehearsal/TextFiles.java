// Writing and reading files, in the old way and the new.

import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;

public class TextFiles {
    public static void main(String[] args) throws IOException {
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new FileWriter("marks.csv")))) {
            out.println("Ann,95");
        }
        try (BufferedReader in = new BufferedReader(new FileReader("marks.csv")); Scanner words = new Scanner(new File("marks.csv"))) {
            System.out.println(Arrays.asList(in.readLine().split(",")) + words.next().replaceAll("\\d+", ""));
        }
        Path copy = Files.writeString(Paths.get("copy.txt"), Files.readString(Path.of("marks.csv")));
        Matcher number = Pattern.compile("[0-9]+").matcher(String.join("\n", Files.readAllLines(copy)));
        while (number.find()) System.out.println(number.group() + Files.lines(copy).count());
    }
}
