/** What the toy tier can compile, with one method for each of its mistakes to show in. An argument makes it short. */
public class Plain {
    int[] numbers;
    Object other;

    static int sum(int a, int b) {
        return a + b;
    }

    static int difference(int a, int b) {
        return a - b;
    }

    static int product(int a, int b) {
        return a * b;
    }

    static long wide(long a) {
        return a + 1;
    }

    static int count(int rounds) {
        int total = 0;
        for (int round = 0; round < rounds; round++) {
            total += 3;
        }
        return total;
    }

    static void refill(Plain holder, int rounds) {
        for (int round = 0; round < rounds; round++) {
            holder.numbers = new int[100];
        }
    }

    static void link(Plain holder, Object other) {
        holder.other = other;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int round = 0; round < 3000; round++) {
            total += sum(round, 1) + difference(round, 7) + product(round, 3) + wide(round) + count(2);
            refill(new Plain(), 1);
            link(new Plain(), null);
        }
        System.out.println(total + " " + count(args.length > 0 ? 1000 : 100_000_000));

        Plain holder = new Plain();
        refill(holder, 100_000);
        System.gc();
        link(holder, new StringBuilder("young"));
        System.gc();
        System.out.println(holder.numbers.length + " " + holder.other);
    }
}
