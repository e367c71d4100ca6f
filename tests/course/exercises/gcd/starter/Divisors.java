public class Divisors {
    public static int gcd(int a, int b) {
        throw new UnsupportedOperationException("write gcd");
    }
}
