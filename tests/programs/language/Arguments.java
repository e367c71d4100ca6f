// Arguments, properties and assertions reach the program.
// options: -ea -Dcolour=green -Dempty=
// args: one -two 3 é
public class Arguments {
    public static void main(String[] args) {
        for (String argument : args) System.out.println(argument);
        System.out.println(System.getProperty("colour"));
        System.out.println(System.getProperty("empty").length());
        System.out.println(System.getProperty("absent"));
        System.out.println(Runtime.version().feature());
        System.out.println(String.class.desiredAssertionStatus());
        try {
            assert args.length == 0 : args.length;
        } catch (AssertionError e) {
            System.out.println(e);
        }
    }
}
