/// Run has your tier compile `legsOf` while every animal has four legs. Loading `Bird` should then invalidate that code.
public class Main {
    static class Animal {
        int legs() {
            return 4;
        }
    }

    static class Bird extends Animal {
        static Animal hatch() {
            return new Bird();
        }

        @Override
        int legs() {
            return 2;
        }
    }

    static int legsOf(Animal animal) {
        return animal.legs();
    }

    public static void main(String[] args) {
        var animal = new Animal();
        for (int i = 0; i < 20; i++) {
            legsOf(animal);
        }
        System.out.println("An animal has " + legsOf(animal) + " legs.");
        System.out.println("A bird has " + legsOf(Bird.hatch()) + " legs.");
    }
}
