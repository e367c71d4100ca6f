import java.util.function.IntUnaryOperator;

// Fails guards that test classes, has constants of each kind, inlines one method twice, and has a hot lambda.
public class Guarded {
    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Circle(int radius) implements Shape {
        public int area() {
            return 3 * radius * radius;
        }
    }

    record Triangle(int side) implements Shape {
        public int area() {
            return side * side / 2;
        }
    }

    static final int[] TABLE = {1, 2, 3, 4};
    static Object kept;

    static int total(Shape[] shapes) {
        int sum = 0;
        for (Shape shape : shapes) {
            sum += shape.area();
        }
        return sum;
    }

    static int side(Object square) {
        return ((Square) square).side();
    }

    static int length(Object text) {
        return text instanceof String string ? string.length() : 0;
    }

    static int bits(int value) {
        return Integer.bitCount(value);
    }

    static int twice(int value) {
        int low = bits(value & 0xff);
        int high = bits(value >> 8);
        return low * high;
    }

    static int constants(int value) {
        kept = value % 2 == 0 ? "a {b7}  ; \"c\"" : Square.class;
        return TABLE[value & 3] / (value | 1) + twice(value);
    }

    static int mapped(IntUnaryOperator operator) {
        int sum = 0;
        for (int i = 0; i < 300_000; i++) {
            sum += operator.applyAsInt(i);
        }
        return sum;
    }

    public static void main(String[] args) {
        Shape[] shapes = {new Square(1), new Circle(2), new Square(3), new Circle(4)};
        Shape triangle = new Triangle(5);
        int sum = mapped(x -> x * 3 + (int) Math.sqrt(x));
        for (int i = 0; i < 2000; i++) {
            sum += total(shapes) + side(shapes[0]) + length(triangle) + constants(i);
        }
        shapes[3] = triangle;
        sum += total(shapes) + length("text");
        try {
            sum += side(triangle);
        } catch (ClassCastException e) {
            System.out.println(sum);
        }
    }
}
