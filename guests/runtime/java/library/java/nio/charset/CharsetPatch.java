package java.nio.charset;

import fuelgauge.runtime.Faults;
import java.util.Locale;

/** The JDK would load further charsets by reflection. */
abstract class CharsetPatch {
    private static native void checkName(String name);

    private static Charset lookup2(String name) {
        checkName(name);
        return switch (name.toUpperCase(Locale.ROOT).replace("-", "").replace("_", "")) {
            case "UTF8" -> StandardCharsets.UTF_8;
            case "USASCII", "ASCII" -> StandardCharsets.US_ASCII;
            case "ISO88591", "88591", "LATIN1" -> StandardCharsets.ISO_8859_1;
            case "UTF16" -> StandardCharsets.UTF_16;
            case "UTF16BE" -> StandardCharsets.UTF_16BE;
            case "UTF16LE" -> StandardCharsets.UTF_16LE;
            case "UTF32" -> StandardCharsets.UTF_32;
            default -> throw Faults.unavailable("the charset " + name);
        };
    }

    static Charset defaultCharset() {
        return sun.nio.cs.UTF_8.INSTANCE;
    }
}
