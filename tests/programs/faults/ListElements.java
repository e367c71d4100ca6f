// An ArrayList is the library's own, so its elements are in its backing array, where a view finds them.
// options: --add-opens=java.base/java.util=ALL-UNNAMED
import java.util.*;

public class ListElements {
    public static void main(String[] args) throws ReflectiveOperationException {
        var elementData = ArrayList.class.getDeclaredField("elementData");
        elementData.setAccessible(true);
        var list = new ArrayList<Integer>();
        for (int i = 0; i <= 80; i++) {
            list.add(i * i);
            if (i % 80 == 0) System.out.println(Arrays.toString((Object[]) elementData.get(list)));
        }
    }
}
