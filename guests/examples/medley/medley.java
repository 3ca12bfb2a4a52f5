import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A sort, a hash map and a table of dynamic programming. Each file here does the same in its own language. */
final class Medley {
    private Medley() {}

    public static void main(String[] arguments) {
        int[] numbers = new int[1_000_000];
        long state = 1;
        for (int index = 0; index < numbers.length; index++) {
            state = state * 48271 % 2147483647;
            numbers[index] = (int) state;
        }

        Map<Integer, Integer> counts = new HashMap<>();
        for (int number : numbers) {
            counts.merge(number % 100_003, 1, Integer::sum);
        }

        long[] best = new long[10_001];
        for (int item : Arrays.copyOf(numbers, 500)) {
            int weight = item % 97 + 1;
            int value = item % 1009;
            for (int room = 10_000; room >= weight; room--) {
                best[room] = Math.max(best[room], best[room - weight] + value);
            }
        }

        Arrays.sort(numbers);
        System.out.println(numbers[500_000] + " " + counts.size() + " " + best[10_000]);
    }
}
