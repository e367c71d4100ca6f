// Classes that ask about a network or a screen on the side, although the program needs neither.
import java.awt.*;
import java.awt.image.BufferedImage;
import java.net.InetAddress;
import java.security.SecureRandom;

public class Surroundings {
    public static void main(String[] args) throws Exception {
        System.out.println(InetAddress.getByName("127.0.0.1").isLoopbackAddress());
        for (String algorithm : new String[] {"SHA1PRNG", "DRBG"}) {
            System.out.println(SecureRandom.getInstance(algorithm).longs(3).distinct().count());
        }
        var image = new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB);
        image.setRGB(1, 1, Color.ORANGE.darker().getRGB());
        System.out.println(new Color(image.getRGB(1, 1)));
        System.out.println(new Rectangle(new Dimension(3, 4)).union(new Rectangle(new Point(5, 5))));
    }
}
