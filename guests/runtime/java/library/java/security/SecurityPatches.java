package java.security;

import fuelgauge.runtime.Host;
import fuelgauge.runtime.Replacement;
import java.util.Random;
import sun.security.provider.Digests;

/** Its numbers follow the run's seed, so they are no secret. */
@Replacement
@SuppressWarnings("serial")
class SecureRandomPatch extends Random {
    SecureRandomPatch() {}

    static byte[] getSeed(int length) {
        byte[] seed = new byte[length];
        new SecureRandomPatch().nextBytes(seed);
        return seed;
    }

    @Override
    protected final int next(int bits) {
        return (int) (Host.random() >>> (64 - bits));
    }
}

/** The JDK would find the algorithm among its providers, by reflection. */
abstract class MessageDigestPatch {
    static {
        // This takes the place of the initializer that sets up logging.
    }

    static MessageDigest getInstance(String algorithm) {
        return (MessageDigest) (Object) new MessageDigest$Delegate$CloneableDelegatePatch(Digests.named(algorithm),
                algorithm, null);
    }
}

final class MessageDigest$Delegate$CloneableDelegatePatch {
    /** Being empty, this only names the class's own. */
    MessageDigest$Delegate$CloneableDelegatePatch(MessageDigestSpi engine, String algorithm, Provider provider) {}
}
