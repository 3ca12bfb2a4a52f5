package java.time.zone;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The JDK would look for further providers by a class loader. */
abstract class ZoneRulesProviderPatch {
    private static final CopyOnWriteArrayList<ZoneRulesProvider> PROVIDERS = new CopyOnWriteArrayList<>();
    private static final ConcurrentMap<String, ZoneRulesProvider> ZONES = new ConcurrentHashMap<>();

    static {
        ZoneRulesProvider.registerProvider(new TzdbZoneRulesProvider());
    }
}
