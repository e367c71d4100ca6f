// Does not compile, on purpose.
public class Mistaken {
    int number = "text";
}
