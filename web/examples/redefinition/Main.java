// Compiled code for gross() has a copy of Tax.on(). Then an agent changes
// each 19 in Tax to a 7, while one of that class's methods is running.
public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println("Before: " + total());
        System.out.println("The old frame says " + Tax.reform());
        System.out.println("After: " + total());
    }

    static int total() {
        int sum = 0;
        for (int i = 0; i < 5_000; i++) {
            sum += gross(100);
        }
        return sum;
    }

    static int gross(int price) {
        return price + Tax.on(price);
    }
}

class Tax {
    static int on(int price) {
        return price * 19 / 100;
    }

    static int reform() throws Exception {
        Agent.replace(Tax.class, 19, 7);
        return 19;
    }
}
