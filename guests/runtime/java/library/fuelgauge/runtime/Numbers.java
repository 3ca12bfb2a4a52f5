package fuelgauge.runtime;

/** The remainder of floating-point numbers, for which WebAssembly has no instruction. */
final class Numbers {
    private static final int FRACTION_BITS = 52;
    /** A mantissa can be shifted by this much and still fit in a long. */
    private static final int STEP = 10;

    private Numbers() {}

    static float floatRemainder(float dividend, float divisor) {
        return (float) doubleRemainder(dividend, divisor);
    }

    /** This is long division of the mantissas, so the result is exact. */
    static double doubleRemainder(double dividend, double divisor) {
        double size = Math.abs(dividend);
        double modulus = Math.abs(divisor);
        if (!(size < Double.POSITIVE_INFINITY && modulus > 0)) {
            return Double.NaN;
        }
        if (size < modulus) {
            return dividend;
        }
        long denominator = mantissa(modulus);
        long remainder = mantissa(size) % denominator;
        for (int left = exponent(size) - exponent(modulus); left > 0; left -= STEP) {
            remainder = (remainder << Math.min(left, STEP)) % denominator;
        }
        return Math.copySign(remainder * Math.ulp(modulus), dividend);
    }

    private static int exponent(double number) {
        return Math.max((int) (Double.doubleToRawLongBits(number) >>> FRACTION_BITS), 1);
    }

    private static long mantissa(double number) {
        return Double.doubleToRawLongBits(number) - ((long) (exponent(number) - 1) << FRACTION_BITS);
    }
}
