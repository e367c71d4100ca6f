// Preferences reach their file, under its lock.
// options: -Djava.util.prefs.userRoot=.
import java.nio.file.*;
import java.util.prefs.*;

public class StoredPreferences {
    public static void main(String[] args) throws Exception {
        Preferences node = Preferences.userRoot().node("editor");
        node.putInt("width", 110);
        node.flush();
        node.sync();
        System.out.println(node.getInt("width", 0));
        System.out.println(Files.readString(Path.of(".java/.userPrefs/editor/prefs.xml")));
    }
}
