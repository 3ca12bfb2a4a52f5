package java.util;

import java.nio.CharBuffer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads plain tokens without regular expressions. HotSpot fits those to their pattern as it runs, and here they would
 * take seven times as long. Anything unusual, such as a token at the end of the buffer, is left to the class's own
 * methods. The time that this saves is declared to the cost model, so that a Scanner is as dear as on HotSpot.
 */
final class ScannerPatch {
    private static final int ANY = 0;
    private static final int INTEGER = 1;
    private static final int REAL = 2;
    private static final int MOST_DIGITS = 18;

    /** The cost model adds as many nanoseconds as this is XORed with. See `native_work` in the sandbox. */
    private static final int DECLARE_NANOSECONDS = 0x66756507;
    /** What HotSpot takes for a token once it has compiled the regular expressions, and before. */
    private static final int WARM_NANOSECONDS = 350;
    private static final int COLD_NANOSECONDS = 2350;
    private static final int COLD_TOKENS = 50_000;

    private static long tokensTaken;
    private static int declaration;
    private static Pattern WHITESPACE_PATTERN;
    private static Pattern FIND_ANY_PATTERN;
    private CharBuffer buf;
    private Matcher matcher;
    private Pattern delimPattern;
    private Object typeCache;
    private String decimalSeparator;
    private int position;
    private int defaultRadix;
    private int modCount;
    private boolean skipped;
    private boolean closed;
    private boolean matchValid;

    /** The last plain token, and its value if it is an integer. */
    private int tokenStart;
    private int tokenEnd;
    private long tokenValue;
    /** What match() must still work out, if modCount is as it was then. */
    private int acceptedKind;
    private int acceptedAt;

    private native void clearCaches();

    private native void setRadix(int radix);

    private native Pattern integerPattern();

    private native Pattern floatPattern();

    native boolean hasNextOriginal();

    native boolean hasNextIntOriginal();

    native String nextOriginal();

    native int nextIntOriginal();

    native long nextLongOriginal();

    native double nextDoubleOriginal();

    native MatchResult matchOriginal();

    private static boolean isSpace(char letter) {
        return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
    }

    /** Looks for visible ASCII characters with white space after them. */
    private boolean findPlainToken() {
        if (delimPattern != WHITESPACE_PATTERN || typeCache != null || skipped || closed) {
            return false;
        }
        char[] text = buf.array();
        int limit = buf.limit();
        int index = position;
        while (index < limit && isSpace(text[index])) {
            index++;
        }
        tokenStart = index;
        while (index < limit && text[index] > ' ' && text[index] <= '~') {
            index++;
        }
        tokenEnd = index;
        return index < limit && isSpace(text[index]);
    }

    /** Looks for digits after an optional minus, with one point among them if that is allowed. */
    private boolean findPlainNumber(boolean mayHavePoint) {
        if (defaultRadix != 10 || !findPlainToken()) {
            return false;
        }
        char[] text = buf.array();
        int first = text[tokenStart] == '-' ? tokenStart + 1 : tokenStart;
        int end = tokenEnd;
        if (first == end || !mayHavePoint && end - first > MOST_DIGITS) {
            return false;
        }
        long value = 0;
        for (int index = first; index < end; index++) {
            int digit = text[index] - '0';
            if (digit < 0 || digit > 9) {
                if (!mayHavePoint || text[index] != '.' || index == first) {
                    return false;
                }
                mayHavePoint = false;
            }
            value = 10 * value + digit;
        }
        tokenValue = first == tokenStart ? value : -value;
        return true;
    }

    private boolean findPlainInt() {
        return findPlainNumber(false) && tokenValue == (int) tokenValue;
    }

    private void accept(int kind, int newPosition) {
        declaration = (tokensTaken++ < COLD_TOKENS ? COLD_NANOSECONDS : WARM_NANOSECONDS) ^ DECLARE_NANOSECONDS;
        clearCaches();
        if (kind != ANY) {
            setRadix(10);
        }
        matchValid = true;
        acceptedKind = kind;
        acceptedAt = ++modCount;
        position = newPosition;
    }

    private String takeText(int kind) {
        accept(kind, tokenEnd);
        return new String(buf.array(), tokenStart, tokenEnd - tokenStart);
    }

    boolean hasNext() {
        if (!findPlainToken()) {
            return hasNextOriginal();
        }
        matchValid = false;
        modCount++;
        return true;
    }

    boolean hasNextInt() {
        if (!findPlainInt()) {
            return hasNextIntOriginal();
        }
        accept(INTEGER, position);
        return true;
    }

    String next() {
        return findPlainToken() ? takeText(ANY) : nextOriginal();
    }

    int nextInt() {
        if (!findPlainInt()) {
            return nextIntOriginal();
        }
        accept(INTEGER, tokenEnd);
        return (int) tokenValue;
    }

    long nextLong() {
        if (!findPlainNumber(false)) {
            return nextLongOriginal();
        }
        accept(INTEGER, tokenEnd);
        return tokenValue;
    }

    double nextDouble() {
        boolean isPlain = decimalSeparator.equals("\\.") || decimalSeparator.equals("\\x{2e}");
        return isPlain && findPlainNumber(true) ? Double.parseDouble(takeText(REAL)) : nextDoubleOriginal();
    }

    MatchResult match() {
        if (matchValid && acceptedAt == modCount) {
            matcher.usePattern(acceptedKind == ANY ? FIND_ANY_PATTERN : acceptedKind == REAL ? floatPattern()
                    : integerPattern());
            matcher.region(tokenStart, tokenEnd).matches();
        }
        return matchOriginal();
    }
}
