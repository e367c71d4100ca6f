import java.lang.ref.WeakReference;

/** A library goes with its loader, so that a new loader can have it afresh. */
public class Unloading extends ClassLoader {
    public static class Plug implements Runnable {
        static native int count();

        public void run() {
            System.loadLibrary("probe");
            Library.show("counts", new int[] {count(), count()});
        }
    }

    static WeakReference<ClassLoader> runPlug() throws Exception {
        byte[] bytes = Unloading.class.getResourceAsStream("Unloading$Plug.class").readAllBytes();
        var loader = new Unloading();
        Class<?> plug = loader.defineClass(null, bytes, 0, bytes.length);
        ((Runnable) plug.getConstructor().newInstance()).run();
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 2; round++) {
            var loader = runPlug();
            while (System.clearProperty("unloaded") == null) {
                System.gc();
                Thread.sleep(5);
            }
            Library.show("unloaded", loader.refersTo(null));
        }
    }
}
