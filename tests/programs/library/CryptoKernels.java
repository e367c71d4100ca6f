// Digests, checksums and AES, on input that comes in parts of many lengths. The last part is too long for one piece.
// hosts: native (a browser has none of the kernels for cryptography)
// modes: -stress -optimizing-hot (the work is in natives)
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class CryptoKernels {
    static final Random random = new Random(4);
    static final int[] PARTS = {0, 1, 15, 16, 17, 63, 64, 65, 200, 1030, 66_000};
    static final int SHORT = PARTS.length - 1;
    static final byte[] INPUT = noise(Arrays.stream(PARTS).sum());

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static void digest(String algorithm, int parts) throws GeneralSecurityException {
        var digest = MessageDigest.getInstance(algorithm);
        for (int part = 0, from = 0; part < parts; from += PARTS[part++]) digest.update(INPUT, from, PARTS[part]);
        System.out.println(algorithm + " " + HexFormat.of().formatHex(digest.digest(digest.digest())));
    }

    static void checksum(Checksum checksum) {
        var direct = ByteBuffer.allocateDirect(INPUT.length).put(INPUT);
        for (int part = 0, from = 0; part < PARTS.length; from += PARTS[part++]) {
            checksum.update(INPUT, from, PARTS[part]);
            checksum.update(direct.limit(from + PARTS[part]).position(from));
            checksum.update(part);
        }
        System.out.println(checksum.getValue());
    }

    /** Encrypts in parts, and decrypts at once and in place. */
    static void cipher(String name, int keyLength, AlgorithmParameterSpec parameters, int parts) throws GeneralSecurityException {
        var key = new SecretKeySpec(noise(keyLength), name.split("/")[0]);
        var cipher = Cipher.getInstance(name);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        if (parameters instanceof GCMParameterSpec) cipher.updateAAD(INPUT, 0, 21);
        byte[] output = new byte[INPUT.length + 40];
        int read = 0, written = 0;
        for (int part = 0; part < parts; read += PARTS[part++]) written += cipher.update(INPUT, read, PARTS[part], output, written);
        written += cipher.doFinal(output, written);
        int hash = Arrays.hashCode(output);
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        if (parameters instanceof GCMParameterSpec) cipher.updateAAD(INPUT, 0, 21);
        int length = cipher.doFinal(output, 0, written, output, 0);
        System.out.println(name + " " + hash + " " + Arrays.equals(INPUT, 0, read, output, 0, length));
    }

    static void ciphers(int keyLength, int parts) throws GeneralSecurityException {
        // The counter carries into its upper half, and then wraps around.
        byte[] nearlyFull = new byte[16];
        Arrays.fill(nearlyFull, (byte) (keyLength == 16 ? -1 : 7));
        Arrays.fill(nearlyFull, 8, 15, (byte) -1);
        cipher("AES/ECB/PKCS5Padding", keyLength, null, parts);
        cipher("AES/CBC/PKCS5Padding", keyLength, new IvParameterSpec(noise(16)), parts);
        cipher("AES/CTR/NoPadding", keyLength, new IvParameterSpec(nearlyFull), parts);
        cipher("AES/GCM/NoPadding", keyLength, new GCMParameterSpec(128, noise(12)), parts);
        cipher("AES/CFB/NoPadding", keyLength, new IvParameterSpec(noise(16)), SHORT);
    }

    public static void main(String[] args) throws GeneralSecurityException {
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) digest(algorithm, PARTS.length);
        for (String algorithm : List.of("SHA-224", "SHA-384", "SHA3-512", "SHAKE128-256")) digest(algorithm, SHORT);
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) checksum(checksum);
        ciphers(16, PARTS.length);
        ciphers(24, SHORT);

        // These make the kernels for many blocks decline, so that the rest is done block by block.
        digest("MD2", SHORT);
        cipher("DES/ECB/PKCS5Padding", 8, null, SHORT);
        cipher("DES/CBC/PKCS5Padding", 8, new IvParameterSpec(noise(8)), SHORT);
        cipher("DES/CTR/NoPadding", 8, new IvParameterSpec(noise(8)), SHORT);
        digest("SHA-256", SHORT);
        ciphers(32, SHORT);
    }
}
