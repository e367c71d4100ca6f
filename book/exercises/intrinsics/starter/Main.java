/// Run this, and look for your rows in the table of intrinsics.
public class Main {
    static final byte[] DIGITS = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5};

    static int mix(int n) {
        int digit = Math.floorMod(Integer.sum(n, -5000), 10);
        return Math.addExact(Integer.highestOneBit(n), Bytes.count(DIGITS, (byte) digit));
    }

    public static void main(String[] args) {
        int interpreted = mix(1005);
        for (int i = 0; i < 20_000; i++) {
            mix(i);
        }
        System.out.println(mix(1005) + " should be " + interpreted);
    }
}

class Bytes {
    static int count(byte[] bytes, byte wanted) {
        int count = 0;
        for (byte each : bytes) {
            if (each == wanted) {
                count++;
            }
        }
        return count;
    }
}
