// Records, enums, patterns and streams.

import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class Records {
    enum Grade { PASS, FAIL }
    sealed interface Person {}
    record Student(String name, int marks, Grade grade) implements Person {}
    record Teacher(String name, double pay) implements Person {}

    static String describe(Person person) {
        return switch (person) {
            case Student(String name, int marks, Grade grade) when marks > 90 -> "%s: %d".formatted(name, marks);
            case Student student -> switch (student.grade()) { case PASS -> "passed"; case FAIL -> student.toString(); };
            case Teacher teacher -> String.format("%.1f", teacher.pay());
        };
    }

    public static void main(String[] args) {
        List<Student> students = List.of(new Student("Ann", 95, Grade.PASS), new Student("Bo", 20, Grade.FAIL));
        Predicate<Student> hasPassed = student -> student.grade() == Grade.PASS;
        System.out.println(students.stream().filter(hasPassed.negate()).map(Records::describe).collect(Collectors.joining(", ")));
        System.out.println(students.stream().collect(Collectors.groupingBy(Student::grade, Collectors.counting())));
        System.out.println(students.stream().sorted(Comparator.comparing(Student::name)).distinct().limit(1).toList());
        System.out.println(students.stream().mapToDouble(Student::marks).average().orElse(0) + describe(new Teacher("Cy", 1)));
        Optional<Integer> sum = IntStream.rangeClosed(1, 5).boxed().reduce(Integer::sum);
        sum.ifPresent(System.out::println);
        System.out.println(new EnumMap<>(students.stream().collect(Collectors.toMap(Student::grade, Function.identity()))));
    }
}
