// java.io on files: streams, random access, listing, and the messages of failures.
import java.io.*;
import java.util.*;

public class ClassicFiles {
    public static void main(String[] args) throws IOException {
        File folder = new File("classic/inner"), file = new File(folder, "notes.txt");
        System.out.println(List.of(folder.mkdirs(), folder.mkdir(), file.createNewFile(), file.createNewFile()));
        try (var out = new PrintWriter(file)) { out.println("first é"); }
        try (var out = new FileWriter(file, true)) { out.write("second\n"); }
        try (var in = new Scanner(file)) { while (in.hasNextLine()) System.out.println(in.nextLine()); }
        try (var random = new RandomAccessFile(file, "rw")) {
            random.seek(20);
            random.writeLong(-2);
            random.setLength(26);
            random.seek(18);
            System.out.println(List.of(random.readInt(), random.getFilePointer(), random.length()));
        }
        var in = new FileInputStream(file);
        System.out.println(List.of(in.skip(3), in.available(), in.read(), in.readAllBytes().length, in.read()));
        in.close();
        try { in.read(); } catch (IOException e) { System.out.println(e); }
        try { new FileReader("classic/absent"); } catch (IOException e) { System.out.println(e); }
        try { new FileOutputStream(folder); } catch (IOException e) { System.out.println(e); }
        File moved = new File("classic/moved");
        System.out.println(List.of(file.setLastModified(1_000_000_000_000L), folder.delete(), file.renameTo(moved),
                moved.lastModified(), moved.length(), moved.isFile(), moved.canRead(), file.exists(),
                new File(folder, "../moved").getCanonicalPath().equals(moved.getCanonicalPath())));
        System.out.println(new TreeSet<>(List.of(folder.getParentFile().list())));
        System.out.println(List.of(moved.delete(), folder.delete(), folder.getParentFile().delete()));
    }
}
