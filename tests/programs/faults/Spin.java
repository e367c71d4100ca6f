// Two threads take turns, and neither ever blocks or yields.
public class Spin extends Thread {
    static volatile int turn;

    static void play(int parity) {
        for (int move = parity; move < 12; move += 2) {
            while (turn != move) {}
            System.out.println(move);
            turn = move + 1;
        }
    }

    @Override
    public void run() { play(1); }

    public static void main(String[] args) {
        new Spin().start();
        play(0);
    }
}
