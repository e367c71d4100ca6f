// Needs a second jar or module, and says which one it got.
package app;

import greeting.Greeting;

public class Main {
    public static void main(String[] args) {
        System.out.println(Greeting.text());
        System.out.println(Main.class.getModule().getName());
        System.out.println(Greeting.class.getModule().getName());
        System.out.println(Main.class.getPackage().getImplementationVersion());
    }
}
