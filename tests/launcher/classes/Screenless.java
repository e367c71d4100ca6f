// Names what each attempt at a window, drawing, text, JPEG, an image filter and a colour profile throws.
import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.font.FontRenderContext;
import java.awt.image.*;
import java.io.*;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;

public class Screenless {
    static void attempt(Callable<?> work) {
        try {
            work.call();
        } catch (Exception e) {
            System.out.print(e.getClass().getSimpleName() + " ");
        }
    }

    public static void main(String[] args) {
        var image = new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB);
        attempt(Frame::new);
        attempt(image::createGraphics);
        attempt(() -> Font.decode(null).getStringBounds("text", new FontRenderContext(null, false, false)));
        attempt(() -> ImageIO.write(image, "jpeg", new ByteArrayOutputStream()));
        attempt(() -> ImageIO.read(new ByteArrayInputStream(new byte[] {-1, -40, -1, -32, 0, 2, 0, 0, 0, 0})));
        attempt(() -> new ConvolveOp(new Kernel(1, 1, new float[] {1})).filter(image, null));
        attempt(() -> ColorSpace.getInstance(ColorSpace.CS_sRGB).toCIEXYZ(new float[3]));
    }
}
