// Classes that ask about a network or a screen on the side, although the program needs neither.
import java.awt.*;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.*;
import java.nio.channels.*;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.Callable;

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

        System.out.println(System.inheritedChannel());
        for (Callable<?> action : List.<Callable<?>>of(DatagramSocket::new, SocketChannel::open, Selector::open,
                ProcessHandle.current()::info, ProcessHandle.current()::parent, ProcessHandle.current()::children)) {
            try {
                action.call();
            } catch (IOException | UnsupportedOperationException absent) {
                // A host may lack it, but must then say so as the API documents.
            }
            System.out.println("no Error");
        }
    }
}
