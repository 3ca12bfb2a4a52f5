import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntSupplier;

/** Keeps data alive in every kind of place while much else is allocated and dropped. */
public class Garbage {
    record Node(Node left, Node right, long[] payload) {}

    static final Random RANDOM = new Random(1);
    static Object[] pool = new Object[2000];

    static Node tree(int depth) {
        return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1), new long[] {depth});
    }

    static long sum(Node node) {
        return node == null ? 0 : node.payload()[0] + sum(node.left()) + sum(node.right());
    }

    /** Each frame holds the only reference to its text. */
    static int nested(int depth) {
        String own = "depth " + depth;
        int[] waste = new int[200];
        return depth == 0 ? waste.length : 31 * nested(depth - 1) + own.hashCode();
    }

    static int acrossHandlers(int turn) {
        StringBuilder kept = new StringBuilder("turn ").append(turn);
        int[] small = {turn};
        try {
            return small[new byte[5000].length];
        } catch (ArrayIndexOutOfBoundsException exception) {
            return kept.append(exception.getMessage()).toString().hashCode() + small[0];
        }
    }

    public static void main(String[] arguments) {
        Node lasting = tree(15);
        long total = 0;
        for (int turn = 0; turn < 60; turn++) {
            total += sum(tree(12));
        }
        System.out.println(total + " " + nested(3000));

        Node chain = null;
        for (int link = 0; link < 200_000; link++) {
            chain = new Node(chain, null, new long[link % 3 + 1]);
        }
        Map<String, int[]> named = new HashMap<>();
        TreeMap<Integer, IntSupplier> sorted = new TreeMap<>();
        ArrayDeque<String> queue = new ArrayDeque<>();
        for (int turn = 0; turn < 100_000; turn++) {
            int[] numbers = new int[RANDOM.nextInt(turn % 100 == 0 ? 20_000 : 40) + 1];
            total += numbers[numbers.length - 1];
            numbers[numbers.length - 1] = turn;
            pool[RANDOM.nextInt(pool.length)] = numbers;
            named.put("key" + RANDOM.nextInt(3000), numbers);
            sorted.put(RANDOM.nextInt(500), () -> numbers[numbers.length - 1]);
            queue.add(Integer.toString(turn));
            total += queue.size() > 1000 ? queue.remove().hashCode() : 0;
            total += turn % 50 == 0 ? acrossHandlers(turn) : 0;
        }
        System.gc();
        for (Object kept : pool) {
            total = 31 * total + java.util.Arrays.hashCode((int[]) kept);
        }
        for (; chain != null; chain = chain.left()) {
            total += chain.payload().length;
        }
        System.out.println(total + " " + sum(lasting));
        System.out.println(named.values().stream().mapToLong(numbers -> numbers[numbers.length - 1]).sum());
        System.out.println(sorted.values().stream().mapToLong(IntSupplier::getAsInt).sum());
    }
}
