/// Two threads count, one after the other. Both totals come out right, but only one is sure to.
public class Main {
    static int guarded;
    static int unguarded;

    static void count() {
        for (int i = 0; i < 10; i++) {
            synchronized (Main.class) {
                guarded++;
            }
            unguarded++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(Main::count);
        count();
        other.start();
        other.join();
        System.out.println("Races: " + Detector.instance.races());
    }
}
