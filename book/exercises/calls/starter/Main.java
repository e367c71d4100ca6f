/// Run calls these methods until your tier is asked for them. The Compilation view shows its Wasm, or why it has declined.
public class Main {
    static class Link {
        int value;
        Link next;

        Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }
    }

    static int factorial(int n) {
        return n == 0 ? 1 : n * factorial(n - 1);
    }

    static Link countDown(int n) {
        return n == 0 ? null : new Link(n, countDown(n - 1));
    }

    static int sum(Link list, int total) {
        return list == null ? total : sum(list.next, total + list.value);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20; i++) {
            factorial(2);
            sum(countDown(2), 0);
        }
        System.out.println("factorial(10) = " + factorial(10));
        System.out.println("sum(countDown(100), 0) = " + sum(countDown(100), 0));
    }
}
