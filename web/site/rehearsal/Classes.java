// Inheritance, interfaces, generics and exceptions, in the style of before records and lambdas.

import java.util.*;

public class Classes {
    interface Animal { String sound(); default String greet() { return sound() + "!"; } }

    static abstract class Pet implements Animal, Comparable<Pet>, Cloneable {
        private static int count;
        protected final String name;
        Pet(String name) { this.name = name; count++; }
        @Override public int compareTo(Pet other) { return name.compareToIgnoreCase(other.name); }
        @Override public boolean equals(Object other) { return other instanceof Pet && Objects.equals(name, ((Pet) other).name); }
        @Override public int hashCode() { return Objects.hash(name, count); }
        @Override public String toString() { return getClass().getSimpleName() + " " + name + " " + 1.5; }
    }

    static class Chain<T extends Comparable<? super T>> implements Iterable<T> {
        private final List<T> items = new ArrayList<>();
        @Override public Iterator<T> iterator() { return Collections.unmodifiableList(items).iterator(); }
    }

    static class Refusal extends Exception { Refusal(Throwable cause) { super("no", cause); } }

    public static void main(String[] args) {
        Chain<Pet> pets = new Chain<>();
        for (String name : new String[] {"Rex", "Ada"}) pets.items.add(new Pet(name) { public String sound() { return "woof"; } });
        Collections.sort(pets.items);
        Collections.reverse(pets.items);
        for (Pet pet : pets) System.out.println(pet + pet.greet() + pet.hashCode());
        try {
            throw new Refusal(new IllegalArgumentException());
        } catch (Refusal | IllegalStateException | NoSuchElementException refusal) {
            refusal.printStackTrace();
        } finally {
            System.err.println(Collections.max(pets.items));
        }
    }
}
