import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** Set-up compiles this, so that HotSpot learns which parts of javac a usual program needs. */
final class Sample {
    private enum Size { SMALL, LARGE }

    private record Item(String name, long weight) {}

    private Sample() {}

    public static void main(String[] arguments) throws IOException {
        List<Item> items = new ArrayList<>();
        try (Scanner in = new Scanner(System.in)) {
            for (int left = in.nextInt(); left > 0; left--) {
                items.add(new Item(in.next(), in.nextLong()));
            }
        }
        items.sort((first, second) -> Long.compare(first.weight(), second.weight()));
        for (String name : items.stream().map(Item::name).toList()) {
            switch (name.length() < 4 ? Size.SMALL : Size.LARGE) {
                case SMALL -> System.out.printf("%s%n", name);
                case LARGE -> System.out.println(name + " " + new int[] {1}[0]);
            }
        }
    }
}
