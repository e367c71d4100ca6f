// The desktop's classes without a screen: fonts as values, the event queue, Swing's models, and beans.
// options: -Djava.awt.headless=true
// modes: -stress -optimizing-hot (it is all the library's code)
import java.awt.*;
import java.beans.*;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.*;
import javax.swing.*;

public class Headless {
    public static void main(String[] args) throws Exception {
        Font font = new Font("serif", Font.BOLD, 14);
        System.out.println(font + " " + font.deriveFont(Font.ITALIC, 9.5f).getSize2D() + " " + Font.decode("Absent-italic-9"));

        EventQueue.invokeLater(() -> System.out.println("first " + EventQueue.isDispatchThread()));
        SwingUtilities.invokeAndWait(() -> System.out.println("second " + Thread.currentThread().getName()));
        try {
            EventQueue.invokeAndWait(() -> { throw new IllegalStateException("third"); });
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
        }
        var ticks = new CountDownLatch(3);
        var timer = new Timer(1, event -> ticks.countDown());
        timer.start();
        ticks.await();
        timer.stop();

        // After an idle second AWT begins to shut down, and it never ends if an event is posted at just that moment.
        var work = new FutureTask<Void>(Headless::useComponents);
        EventQueue.invokeLater(work);
        work.get();
        // The VM waits for this, and then exits by itself.
        EventQueue.invokeLater(() -> System.out.println("last"));
    }

    static Void useComponents() throws Exception {
        var button = new JButton("press");
        button.addActionListener(event -> System.out.println(event.getActionCommand()));
        new JPanel().add(button);
        button.doClick(0);
        System.out.println(KeyStroke.getKeyStroke("ctrl A") + " " + Introspector.getBeanInfo(Point.class).getPropertyDescriptors().length);
        for (Callable<?> screenWork : java.util.List.<Callable<?>>of(JFrame::new, Toolkit.getDefaultToolkit()::getScreenSize)) {
            try {
                screenWork.call();
            } catch (HeadlessException e) {
                System.out.println("no screen");
            }
        }
        return null;
    }
}
