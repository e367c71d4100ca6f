// Reading numbers and lines, and printing a table.

import java.util.InputMismatchException;
import java.util.Random;
import java.util.Scanner;

public class Console {
    public static void main(String[] args) {
        try (Scanner in = new Scanner(System.in)) {
            double size = in.hasNextInt() ? in.nextDouble() : 0;
            String name = in.nextLine().strip();
            switch (name.toLowerCase()) {
                case "quit": return;
                default: System.out.printf("%-8s|%6.2f|%,d|%c|%b%n", name, Math.sqrt(size), Math.round(size * 1e3), 'x', true);
            }
            StringBuilder line = new StringBuilder("-".repeat(new Random().nextInt(5) + 1));
            for (char letter : name.toCharArray()) if (Character.isLetter(letter)) line.append(Character.toUpperCase(letter));
            System.out.println(line.reverse().insert(0, size).toString().replace("-", "+") + System.currentTimeMillis());
            in.nextInt();
        } catch (InputMismatchException | NumberFormatException mistake) {
            System.out.println(mistake.getMessage() + Long.parseLong("1"));
        }
    }
}
