// One call that has seen every class, in two callers that each bring few. And a recursion, and a loop of new objects.
public class Crowded {
    interface Step {
        int apply(int x);
    }

    record Add(int amount) implements Step {
        public int apply(int x) {
            return x + amount;
        }
    }

    record Flip() implements Step {
        public int apply(int x) {
            return ~x;
        }
    }

    record Triple() implements Step {
        public int apply(int x) {
            return 3 * x;
        }
    }

    record Pair(long a, long b) {}

    static Step[] steps = {new Add(1), new Flip(), new Triple()};

    static int shared(Step step, int x) {
        return step.apply(x);
    }

    static int first(int x) {
        return shared(steps[0], x);
    }

    static int second(int x, int index) {
        return shared(steps[index], x);
    }

    static int leaves(int depth, int x, int y) {
        return depth == 0 ? x - y : leaves(depth - 1, y, x + 1) + leaves(depth - 1, x, y + 2);
    }

    static long fibonacci(int n) {
        Pair pair = new Pair(0, 1);
        for (int i = 0; i < n; i++) {
            pair = new Pair(pair.b(), pair.a() + pair.b());
        }
        return pair.a();
    }

    public static void main(String[] arguments) {
        int x = 0;
        for (int i = 0; i < 300; i++) {
            x = shared(steps[i % 3], x);
        }
        for (int index = 1; index <= 2; index++) {
            for (int i = 0; i < 5_000_000; i++) {
                x = second(first(x), index);
            }
        }
        long sum = 0;
        for (int i = 0; i < 10_000; i++) {
            sum += fibonacci(i % 50);
        }
        System.out.println(x + " " + leaves(18, 1, 2) + " " + sum);
    }
}
