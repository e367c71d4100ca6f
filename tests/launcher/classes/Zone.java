// Prints the default time zone.
public class Zone {
    public static void main(String[] args) {
        System.out.println(java.time.ZoneId.systemDefault());
    }
}
