package java.util;

import fuelgauge.runtime.Host;

// Random numbers follow the run's seed, and every calendar is Gregorian.

class RandomPatch {
    private static long seedUniquifier() {
        return Host.random();
    }
}

abstract class CalendarPatch {
    private static Calendar createCalendar(TimeZone zone, Locale locale) {
        return new GregorianCalendar(zone, locale);
    }
}
