package sun.security.provider;

import fuelgauge.runtime.Faults;
import java.security.MessageDigestSpi;
import java.util.Locale;

/** The digests that are offered. Their classes can be named only within this package. */
public final class Digests {
    private Digests() {}

    public static MessageDigestSpi named(String algorithm) {
        return switch (algorithm.toUpperCase(Locale.ROOT).replace("-", "")) {
            case "MD5" -> new MD5();
            case "SHA", "SHA1" -> new SHA();
            case "SHA224" -> new SHA2.SHA224();
            case "SHA256" -> new SHA2.SHA256();
            case "SHA384" -> new SHA5.SHA384();
            case "SHA512" -> new SHA5.SHA512();
            default -> throw Faults.unavailable("the digest " + algorithm);
        };
    }
}
