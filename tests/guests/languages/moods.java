import fuelgauge.Regions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Scanner;
import java.util.Set;

/** Does what its argument says. */
class Moods {
    static int depth(int left) {
        return left == 0 ? 0 : 1 + depth(left - 1);
    }

    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "echo" -> {
                Scanner in = new Scanner(System.in);
                System.out.printf("%d%n", in.nextInt() + in.nextInt());
            }
            case "varied" -> {
                Set<Object> keys = new HashSet<>();
                for (int count = 0; count < 50; count++) {
                    keys.add(new Object());
                    keys.add(Math.random());
                }
                System.out.println(keys + " " + System.nanoTime() + Set.of(1, 2, 3));
            }
            case "endless" -> {
                while (true) {}
            }
            case "hog" -> {
                for (List<long[]> kept = new ArrayList<>(); ; ) {
                    kept.add(new long[100_000]);
                }
            }
            case "deep" -> System.out.println(depth(100_000));
            case "bottomless" -> System.out.println(depth(-1));
            case "crash" -> System.out.println(List.of(arguments).get(9)); // the crash
            default -> {
                Regions.begin("work");
                System.out.println(depth(50));
                Regions.end("work");
            }
        }
    }
}
