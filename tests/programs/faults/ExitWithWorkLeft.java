// System.exit runs the hooks, but no finally block, and waits for no other thread.
public class ExitWithWorkLeft {
    static volatile long spins;

    static void step(int i) {
        try {
            if (i == 200) System.exit(7);
        } finally {
            if (i % 100 == 0) System.out.println(i);
        }
    }

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            try {
                while (true) spins++;
            } finally {
                System.out.println("spinner's finally");
            }
        }).start();
        while (spins == 0) Thread.yield();
        for (int i = 0; ; i++) step(i);
    }
}
