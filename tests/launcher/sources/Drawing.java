// The source launcher finds and compiles the other file when it is first needed.
public class Drawing {
    public static void main(String[] args) {
        System.out.println(new shapes.Square(3));
    }
}
