// Runs several javac command lines in one process, and prints the exit code of each. A ";" ends each one.
import java.util.ArrayList;
import java.util.spi.ToolProvider;

public final class CompileEach {
    public static void main(String[] args) {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        var commandLine = new ArrayList<String>();
        for (String word : args) {
            if (word.equals(";")) {
                System.out.println(javac.run(System.err, System.err, commandLine.toArray(String[]::new)));
                commandLine.clear();
            } else {
                commandLine.add(word);
            }
        }
    }
}
