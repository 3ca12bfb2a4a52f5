import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import java.util.SplittableRandom;

/** Every arithmetic instruction on every pair of edge values, and the library's numbers. */
public class Numbers {
    static final int[] INTS = {0, 1, -1, 2, 7, -7, 31, 32, 33, 255, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, 3, 63, 64, -65, 1L << 32, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REALS = {
        0.0, -0.0, 1, -1, 0.1, 0.5, -2.5, 3.5, 1e10, -1e19, 2147483647.5, 1e-310, 1e300, Double.MIN_VALUE,
        Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN,
    };

    static void show(Object... values) {
        StringBuilder line = new StringBuilder();
        for (Object value : values) {
            line.append(value).append(' ');
        }
        System.out.println(line);
    }

    static void integers() {
        for (int a : INTS) {
            show(-a, ~a, (byte) a, (short) a, (int) (char) a, (long) a, (float) a, (double) a, Math.abs(a));
            show(a / 7, a % 7, a / -1, a % -1, a / 8, a % 8, a << 33, a >> -1, a >>> 35, Integer.reverse(a));
            show(Integer.bitCount(a), Integer.numberOfLeadingZeros(a), Integer.numberOfTrailingZeros(a));
            for (int b : INTS) {
                show(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, Integer.rotateLeft(a, b));
                show(a < b, a <= b, a == b, a != b, a >= b, a > b, Math.min(a, b), Math.max(a, b));
                if (b != 0) {
                    show(a / b, a % b, Math.floorMod(a, b), Math.floorDiv(a, b), Integer.divideUnsigned(a, b));
                }
            }
        }
        for (long a : LONGS) {
            show(-a, (int) a, (float) a, (double) a, Math.abs(a), a / -1, a % 1_000_000_007, Long.toHexString(a));
            show(Long.bitCount(a), Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(a), Long.hashCode(a));
            for (long b : LONGS) {
                show(a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b, Long.rotateLeft(a, (int) b));
                show(a < b, a <= b, a == b, a > b, Long.compare(a, b), Math.min(a, b), Math.multiplyHigh(a, b));
                if (b != 0) {
                    show(a / b, a % b, Long.remainderUnsigned(a, b));
                }
            }
        }
    }

    static void reals() {
        for (double a : REALS) {
            float f = (float) a;
            show(-a, f, -f, (int) a, (long) a, (int) f, (long) f, (byte) a, (int) (char) a, Math.abs(a), Math.abs(f));
            show(Math.sqrt(a), Math.floor(a), Math.ceil(a), Math.rint(a), Math.round(a), Math.round(f), Math.signum(a));
            show(StrictMath.sin(a), StrictMath.exp(a), StrictMath.log(a), StrictMath.cbrt(a), StrictMath.atan(a));
            show(Double.doubleToLongBits(a), Float.floatToIntBits(f), Double.toHexString(a),
                    Double.parseDouble("" + a));
            System.out.printf("%.3f %e %g %10.0f %a%n", a, a, a, f, a);
            for (double b : REALS) {
                float g = (float) b;
                show(a + b, a - b, a * b, a / b, a % b, f + g, f - g, f * g, f / g, f % g, StrictMath.pow(a, b));
                show(a < b, a <= b, a == b, a != b, a >= b, a > b, !(a < b), !(a >= b), f < g, f >= g, !(f > g));
                show(Math.min(a, b), Math.max(a, b), Math.min(f, g), Double.compare(a, b), Math.fma(a, b, 1));
            }
        }
    }

    static void library() {
        BigInteger large = BigInteger.valueOf(7).pow(9000).subtract(BigInteger.ONE);
        BigInteger square = large.multiply(large);
        show(square.toString().hashCode(), square.divide(large).equals(large), square.sqrt().bitLength());
        show(BigInteger.TEN.pow(30).nextProbablePrime(),
                large.modPow(BigInteger.valueOf(65537), BigInteger.TWO.pow(89)));
        show(new BigDecimal(2).sqrt(new MathContext(50)), new BigDecimal(0.1), new BigDecimal("1E+3").toPlainString());
        show(BigDecimal.ONE.divide(BigDecimal.valueOf(7), 30, RoundingMode.HALF_EVEN));
        Random random = new Random(42);
        show(random.nextInt(100), random.nextLong(), random.nextDouble(), random.nextGaussian(), random.ints(3).sum());
        show(new SplittableRandom(1).nextInt(1000), Integer.valueOf(127) == Integer.valueOf(127), Math.pow(2, 62));
        System.out.printf("%,d %08x %-6s| %+5d %c %b %10.2f %o %S%n", 1234567, 255, "ab", 3, 'x', true, 2.675, 8, "é");
    }

    public static void main(String[] arguments) {
        integers();
        reals();
        library();
    }
}
