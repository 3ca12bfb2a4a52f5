package sun.util.locale.provider;

import fuelgauge.runtime.Faults;
import fuelgauge.runtime.Locales;
import fuelgauge.runtime.Replacement;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

// Calendars take their data from the runtime's table of locales.

@Replacement
final class CalendarDataUtilityPatch {
    static Locale findRegionOverride(Locale locale) {
        return locale;
    }

    static int retrieveFirstDayOfWeek(Locale locale) {
        return Integer.parseInt(Locales.numbers(locale)[Locales.FIRST_DAY_OF_WEEK]);
    }

    static int retrieveMinimalDaysInFirstWeek(Locale locale) {
        return Integer.parseInt(Locales.numbers(locale)[Locales.MINIMAL_DAYS_IN_FIRST_WEEK]);
    }

    static String retrieveJavaTimeFieldValueName(String calendar, int field, int value, int style, Locale locale) {
        String name = Locales.list(locale, field + "/" + style)[value];
        return name.isEmpty() ? null : name;
    }

    static String retrieveFieldValueName(String calendar, int field, int value, int style, Locale locale) {
        return retrieveJavaTimeFieldValueName(calendar, field, value, style, locale);
    }

    /** As in the JDK, there is no map if two values share a name, and the caller then asks for each. */
    static Map<String, Integer> retrieveJavaTimeFieldValueNames(String calendar, int field, int style, Locale locale) {
        String[] names = Locales.list(locale, field + "/" + style);
        Map<String, Integer> values = new HashMap<>();
        for (int value = 0; value < names.length; value++) {
            if (!names[value].isEmpty() && values.put(names[value], value) != null
                    && field != java.util.Calendar.AM_PM) {
                return null;
            }
        }
        return values;
    }
}

@Replacement
final class TimeZoneNameUtilityPatch {
    static String retrieveDisplayName(String zone, boolean isDaylight, int style, Locale locale) {
        if (style != java.util.TimeZone.SHORT || !(zone.equals("UTC") || zone.equals("GMT"))) {
            throw Faults.unavailable("the name of the time zone " + zone);
        }
        return zone;
    }
}
