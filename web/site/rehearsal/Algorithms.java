// Arrays, queues and maps, in loops that are long enough to be compiled.

import java.util.*;

public class Algorithms {
    public static void main(String[] args) {
        int[] numbers = new Random(1).ints(20_000, 0, 999).toArray();
        Map<Integer, List<Integer>> places = new HashMap<>();
        Queue<Integer> smallest = new PriorityQueue<>(Comparator.reverseOrder());
        Deque<Integer> recent = new ArrayDeque<>();
        TreeMap<Integer, Integer> counts = new TreeMap<>();
        Set<String> seen = new HashSet<>();
        for (int index = 0; index < numbers.length; index++) {
            places.computeIfAbsent(numbers[index], number -> new LinkedList<>()).add(index);
            counts.put(numbers[index], counts.getOrDefault(numbers[index], 0) + 1);
            smallest.offer(numbers[index]);
            recent.push(smallest.size() > 9 ? smallest.poll() : 0);
            seen.add("n" + Math.abs(numbers[index]));
        }
        Arrays.sort(numbers);
        List<Integer> keys = new ArrayList<>(places.keySet());
        Collections.shuffle(keys);
        keys.sort(Comparator.comparing(counts::get));
        for (Map.Entry<Integer, Integer> entry : counts.headMap(2).entrySet()) System.out.println(entry);
        System.out.println(Arrays.binarySearch(numbers, 7) + Arrays.deepToString(new double[2][2]) + keys.subList(0, 2));
    }
}
