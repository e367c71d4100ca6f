// Digests and the secure random generator.
import java.security.*;
import java.util.*;

public class Digests {
    public static void main(String[] args) throws NoSuchAlgorithmException {
        byte[] input = "siphon".repeat(200).getBytes();
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(input)));
        }
        var random = new SecureRandom();
        System.out.println(new HashSet<>(List.of(random.nextLong(), random.nextLong(), random.nextLong())).size());
        System.out.println(UUID.randomUUID().version());
        System.out.println(new Random(42).nextGaussian());
    }
}
