import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** The instructions for the stack, arrays, jumps, types and calls, and the constructs that javac builds on them. */
public class Instructions {
    interface Shape {
        double area();

        default String describe() {
            return getClass().getSimpleName() + " " + area() + suffix();
        }

        private String suffix() {
            return "!";
        }
    }

    sealed interface Tree permits Leaf, Fork {}

    record Leaf(int value) implements Tree {}

    record Fork(Tree left, Tree right) implements Tree {}

    record Mixed(byte b, char c, long l, float f, double d, boolean z, String s) {}

    enum Suit {
        CLUBS, HEARTS {
            @Override
            int worth() {
                return 2;
            }
        };

        int worth() {
            return 1;
        }
    }

    abstract static class Base implements Shape, Cloneable {
        byte small = -3;
        long wide = 1L << 40;
        char letter = '\uffff';
        double real = 0.5;
        short half = -300;

        String name() {
            return "base";
        }

        @Override
        public Base clone() throws CloneNotSupportedException {
            return (Base) super.clone();
        }
    }

    static class Square extends Base {
        @Override
        public double area() {
            return real * real;
        }

        @Override
        String name() {
            return "square of " + super.name();
        }
    }

    static long counter;
    int own = 5;

    class Inner {
        int twice() {
            return 2 * own++;
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    static void stack() throws CloneNotSupportedException {
        int[] ints = {1, 2, 3};
        long[] longs = {1, 2, 3};
        Base base = new Square();
        int index = 0;
        show(ints[index++] += ints[index++], longs[index]++, longs[0] = counter = base.wide++, base.half--,
                base.small >>>= 1);
        index += 40_000;
        ints[0] = ints[1] = index = index * 2;
        Long.parseLong("1");
        Base copy = base.clone();
        base.real = 3;
        show(ints, longs, counter, copy.wide, (int) copy.letter, copy.half, copy.describe(), base.describe(),
                copy.name());
        synchronized (base) {
            Inner inner = new Instructions().new Inner();
            show(inner.twice(), inner.twice());
        }
    }

    static void arrays() {
        show(new boolean[] {true, false}, new byte[] {-128, 127}, new char[] {'a', 'ü'}, new short[] {-1, 300});
        show(new float[] {1.5f}, new double[2], new String[2][1], new int[2][3][0], new long[2][], new int[0][5]);
        int[] shifted = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
        for (int count = 0; count < 6; count++) {
            System.arraycopy(shifted, 0, shifted, 1, count);
            System.arraycopy(shifted, 4, shifted, 3, count);
            show(shifted.clone());
        }
        for (int count = 0; count < 40; count++) {
            byte[] bytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ".getBytes();
            System.arraycopy(bytes, count % 2 * 3, bytes, 2, count);
            show(new String(bytes));
        }
        Object[] values = {new int[0], new String[0], new Square[0][0], "", 1, new Square(), null, Suit.HEARTS};
        for (Object value : values) {
            show(value instanceof Object[], value instanceof Comparable[], value instanceof Shape[][],
                    value instanceof int[],
                    value instanceof Cloneable, value instanceof Base, value instanceof Shape, value instanceof Number,
                    value == null ? null : value.getClass().getName());
        }
    }

    static int sum(Tree tree) {
        return switch (tree) {
            case Leaf(int value) when value < 0 -> 0;
            case Leaf leaf -> leaf.value();
            case Fork(Leaf(int first), Tree right) -> 100 * first + sum(right);
            case Fork(Tree left, Tree right) -> sum(left) + sum(right);
        };
    }

    @SuppressWarnings("fallthrough")
    static void switches() {
        for (int value : new int[] {Integer.MIN_VALUE, -2, -1, 0, 1, 2, 3, 4, 5, 1000, 100_000, Integer.MAX_VALUE}) {
            int dense = 0;
            switch (value) {
                case -1: dense++;
                case 0: dense++;
                case 1: dense++; break;
                case 3: case 4: dense = 9; break;
                default: dense = -1;
            }
            show(dense, switch (value) {
                case Integer.MIN_VALUE -> "least";
                case 2, 1000 -> "some";
                case 100_000 -> "many";
                case Integer.MAX_VALUE -> "most";
                default -> "other";
            });
        }
        for (Object value : new Object[] {"Aa", "BB", 4, 'c', Suit.HEARTS, Suit.CLUBS, null, new int[1]}) {
            show(switch (value) {
                case String text -> switch (text) { case "Aa" -> 1; case "BB" -> 2; default -> 3; };
                case Integer number when number > 3 -> "large";
                case Suit suit -> switch (suit) { case CLUBS -> suit.name(); case HEARTS -> suit.worth(); };
                case int[] numbers -> numbers.length;
                case null, default -> "rest";
            });
        }
        show(sum(new Fork(new Fork(new Leaf(1), new Leaf(-2)), new Leaf(3))), Suit.valueOf("HEARTS"), Suit.values());
        outer:
        for (int row = 0; ; row++) {
            for (int column = 0; column < 5; column++) {
                if (column > row) {
                    continue outer;
                }
                if (row * column == 6) {
                    break outer;
                }
                System.out.print(row * column + " ");
            }
        }
    }

    static void lambdas(long captured, double other) {
        Supplier<Shape> made = Square::new;
        IntFunction<int[][]> table = int[][]::new;
        Function<String, Integer> length = String::length;
        BiFunction<Integer, Integer, Long> widened = (a, b) -> a * captured + b;
        Function<Integer, Double> root = Math::sqrt;
        Shape shape = () -> other + captured;
        show(made.get().area(), table.apply(2), length.andThen(root).apply("four"), widened.apply(2, 3), shape.area());
        Mixed mixed = new Mixed((byte) -1, 'x', 1L << 33, 0.1f, Double.NaN, true, null);
        show(mixed, mixed.hashCode(), mixed.equals(new Mixed((byte) -1, 'x', 1L << 33, 0.1f, Double.NaN, true, null)));
        show("" + 'a' + 1 + 2L + 0.5f + null + true + List.of() + "\u0001€" + captured, "a" + captured,
                "😀".codePointAt(0));
        show(("a" + captured).intern() == "a7", new String("b") == "b", """
            text
              block""");
    }

    public static void main(String[] arguments) throws CloneNotSupportedException {
        stack();
        arrays();
        switches();
        lambdas(7, 0.25);
    }
}
