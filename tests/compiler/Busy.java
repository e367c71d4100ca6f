/** Causes an event of every kind. */
public class Busy {
    static class Shape {
        int sides() {
            return 3;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }

        static Shape make() {
            return new Square();
        }
    }

    static int small(int x) {
        return Integer.bitCount(x);
    }

    static int large(int x) {
        x = (x * 31 + 1001) ^ (x * 37 + 1002) ^ (x * 41 + 1003) ^ (x * 43 + 1004) ^ (x * 47 + 1005) ^ (x * 53);
        x = (x * 31 + 1001) ^ (x * 37 + 1002) ^ (x * 41 + 1003) ^ (x * 43 + 1004) ^ (x * 47 + 1005) ^ (x * 53);
        x = (x * 31 + 1001) ^ (x * 37 + 1002) ^ (x * 41 + 1003) ^ (x * 43 + 1004) ^ (x * 47 + 1005) ^ (x * 53);
        x = (x * 31 + 1001) ^ (x * 37 + 1002) ^ (x * 41 + 1003) ^ (x * 43 + 1004) ^ (x * 47 + 1005) ^ (x * 53);
        x = (x * 31 + 1001) ^ (x * 37 + 1002) ^ (x * 41 + 1003) ^ (x * 43 + 1004) ^ (x * 47 + 1005) ^ (x * 53);
        x = (x * 31 + 1001) ^ (x * 37 + 1002) ^ (x * 41 + 1003) ^ (x * 43 + 1004) ^ (x * 47 + 1005) ^ (x * 53);
        x = (x * 31 + 1001) ^ (x * 37 + 1002) ^ (x * 41 + 1003) ^ (x * 43 + 1004) ^ (x * 47 + 1005) ^ (x * 53);
        x = (x * 31 + 1001) ^ (x * 37 + 1002) ^ (x * 41 + 1003) ^ (x * 43 + 1004) ^ (x * 47 + 1005) ^ (x * 53);
        return x;
    }

    static int hot(Shape shape, int x) {
        return x < 0 ? 0 : shape.sides() + small(x) + large(x);
    }

    public static void main(String[] args) throws Exception {
        Shape shape = new Shape();
        int total = 0;
        for (int round = 0; round < 30_000; round++) {
            total += hot(shape, round);
        }
        total += hot(Square.make(), -1);
        Thread other = new Thread(System::gc, "a \"quoted\"\nname");
        other.start();
        other.join();
        System.out.println(total);
    }
}
