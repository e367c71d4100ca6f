// The only way out of the loop is a return inside a try.
public class ReturnFromEndlessLoop {
    static int finished;

    static int retry(int failures) {
        for (int attempt = 0; ; attempt++) {
            try {
                if (attempt < failures) throw new IllegalStateException();
                return attempt;
            } catch (IllegalStateException e) {
                continue;
            } finally {
                finished++;
            }
        }
    }

    public static void main(String[] args) {
        System.out.println(retry(2));
        System.out.println(retry(200));
        int sum = 0;
        for (int i = 0; i < 100; i++) sum += retry(i % 3);
        System.out.println(sum);
        System.out.println(finished);
    }
}
