// One default method inherited along two paths is no conflict, and the most specific one wins.
public class DiamondDefault {
    interface Top { default int value() { return 1; } }
    interface Left extends Top {}
    interface Right extends Top {}
    interface Override extends Top { default int value() { return 2; } }
    static class Both implements Left, Right {}
    static class Specific extends Both implements Left, Override {}
    static class Explicit implements Left, Right { public int value() { return Right.super.value() + 2; } }

    static int ask(Left left, Both both) { return left.value() * 100 + ((Right) left).value() * 10 + both.value(); }

    public static void main(String[] args) {
        for (int i = 0; i < 99; i++) {
            Both both = i % 3 == 1 ? new Specific() : new Both();
            int result = ask(i % 3 == 2 ? new Explicit() : both, both);
            if (i < 3 || i >= 96) System.out.println(result);
        }
    }
}
