// Library code calls a constructor reference to a library class.
import java.util.*;
import java.util.stream.*;

public class ConstructorReference {
    public static void main(String[] args) {
        for (int i = 0; i <= 60; i++) {
            TreeSet<Integer> set = Stream.of(i, 3, 1).collect(Collectors.toCollection(TreeSet::new));
            var text = set.stream().collect(StringBuilder::new, StringBuilder::append, StringBuilder::append);
            if (i % 60 == 0) System.out.println(List.of(set, text, List.of(set.toArray(Integer[]::new))));
        }
    }
}
