import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;

/** What each fault throws, the order of handlers, and stack traces. It ends with an uncaught exception. */
public class Exceptions {
    static class Resource implements AutoCloseable {
        int field;

        @Override
        public void close() {
            throw new IllegalStateException("closing");
        }
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("nothing");
        } catch (NullPointerException exception) {
            System.out.println("null at line " + exception.getStackTrace()[0].getLineNumber());
        } catch (RuntimeException exception) {
            System.out.println(exception);
        }
    }

    static void faults(int zero, int[] none, Resource absent, Object text) {
        int[] three = new int[3];
        attempt(() -> three[3]++);
        attempt(() -> three[zero - 1] = 1 / zero);
        attempt(() -> three[zero - 1] = 1);
        attempt(() -> three[0] = (int) (5L % zero));
        attempt(() -> three[0] = none[0]);
        attempt(() -> three[0] = none.length);
        attempt(() -> absent.field = 1);
        attempt(() -> absent.close());
        attempt(() -> { throw null; });
        attempt(() -> System.out.println(new int[2][zero - 4].length));
        attempt(() -> System.out.println((Integer) text));
        attempt(() -> System.out.println((Resource) text));
        attempt(() -> ((Object[]) new Integer[1])[0] = text);
        attempt(() -> System.arraycopy(three, 1, three, 0, 3));
        attempt(() -> System.arraycopy(three, 0, new long[3], 0, 1));
        attempt(() -> System.arraycopy(new Object[] {1, ""}, 0, new Integer[2], 0, 2));
        attempt(() -> "abc".charAt(3));
        attempt(() -> "abc".substring(2, 1));
        attempt(() -> Integer.parseInt("1x"));
        attempt(() -> Math.addExact(Integer.MAX_VALUE, 1));
        attempt(() -> new ArrayList<>().get(0));
        attempt(() -> List.of(1).add(2));
        attempt(() -> Optional.empty().get());
        attempt(() -> new Scanner("x").nextInt());
        try {
            new Scanner("1 ").skip("1").nextInt();
        } catch (RuntimeException exception) {
            System.out.println(List.of(exception.getStackTrace()));
        }
        attempt(() -> String.format("%d", 0.5));
        attempt(() -> Thread.State.valueOf("x"));
        attempt(() -> {
            List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
            list.forEach(list::remove);
        });
    }

    @SuppressWarnings("finally")
    static int overridden(int[] values) {
        int progress = 0;
        try {
            try {
                for (int index = 0; ; index++) {
                    progress += values[index];
                }
            } finally {
                progress *= 2;
            }
        } catch (ArithmeticException | ArrayIndexOutOfBoundsException exception) {
            return progress++;
        } finally {
            if (progress > 20) {
                return -progress;
            }
        }
    }

    static int descend(int depth) {
        return depth == 0 ? new ArrayList<Integer>().iterator().next() : descend(depth - 1) + 1;
    }

    public static void main(String[] arguments) {
        faults(arguments.length, null, null, "text");
        System.out.println(overridden(new int[] {1, 2}) + " " + overridden(new int[] {7, 8}));
        try (Resource resource = new Resource()) {
            resource.field = descend(3);
        } catch (RuntimeException exception) {
            exception.printStackTrace(System.out);
            throw new IllegalArgumentException("wrapped", exception);
        }
    }
}
