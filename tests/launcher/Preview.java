// Primitive patterns are a preview feature of Java 25.
public class Preview {
    public static void main(String[] args) {
        System.out.println(args.length + 200 instanceof byte);
    }
}
