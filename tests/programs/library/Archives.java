// Deflate, gzip, checksums and jar files. Compressed bytes differ between zlib builds, so none is printed.
import java.io.*;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

public class Archives {
    public static void main(String[] args) throws Exception {
        byte[] text = "the water rises and falls back ".repeat(500).getBytes();
        for (Checksum checksum : new Checksum[] {new CRC32(), new Adler32(), new CRC32C()}) {
            checksum.update(7);
            checksum.update(text, 3, 999);
            System.out.println(checksum.getValue());
        }
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) { out.write(text); }
        byte[] unpacked = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()), 7).readAllBytes();
        System.out.println(List.of(packed.size() < 500, unpacked.length, Arrays.hashCode(unpacked)));

        try (var deflater = new Deflater(9); var inflater = new Inflater()) {
            byte[] buffer = new byte[200];
            deflater.setDictionary(text, 0, 31);
            deflater.setInput(text, 0, 62);
            deflater.finish();
            inflater.setInput(buffer, 0, deflater.deflate(buffer));
            System.out.println(List.of(inflater.inflate(unpacked), inflater.needsDictionary(), inflater.getAdler()));
            inflater.setDictionary(text, 0, 31);
            System.out.println(List.of(inflater.inflate(unpacked), inflater.finished()));
            inflater.reset();
            inflater.setInput(text);
            inflater.inflate(unpacked);
        } catch (DataFormatException e) {
            System.out.println(e);
        }

        File file = File.createTempFile("archive", ".jar");
        var manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        try (var out = new JarOutputStream(new FileOutputStream(file), manifest)) {
            out.putNextEntry(new JarEntry("p/é.txt"));
            out.write(text);
        }
        try (var jar = new JarFile(file)) {
            System.out.println(jar.getManifest().getMainAttributes().entrySet());
            for (JarEntry entry : Collections.list(jar.entries())) {
                System.out.println(List.of(entry, entry.getCrc(), jar.getInputStream(entry).readAllBytes().length));
            }
        }
        System.out.println(file.delete());
    }
}
