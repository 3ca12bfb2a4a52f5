import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.text.DateFormatSymbols;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sun.util.locale.provider.CalendarDataUtility;

/**
 * Prints what the JDK knows of each locale, for the runtime's class Locales. The JDK's own way to it takes class
 * loaders.
 *
 * <p>A line is a language tag, then keys and values, with tabs between all of them. Lists have "|" between their items.
 */
final class LocaleTable {
    /** The names of months and days take much room, so only these locales have them. */
    private static final Set<String> WITH_NAMES = Set.of(
            "und", "en", "en-US", "en-GB", "de", "de-DE", "es", "es-ES", "fr", "fr-FR", "it", "it-IT", "pt", "pt-BR");
    private static final int[] NAMED_FIELDS = {Calendar.ERA, Calendar.MONTH, Calendar.DAY_OF_WEEK, Calendar.AM_PM};
    private static final int[] STYLES = {
        Calendar.SHORT_FORMAT, Calendar.LONG_FORMAT, Calendar.NARROW_FORMAT,
        Calendar.SHORT_STANDALONE, Calendar.LONG_STANDALONE, Calendar.NARROW_STANDALONE,
    };

    private LocaleTable() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Map<String, Locale> locales = new TreeMap<>();
        for (Locale locale : Locale.getAvailableLocales()) {
            if (locale.getScript().isEmpty() && locale.getVariant().isEmpty()) {
                locales.put(locale.toLanguageTag(), locale);
            }
        }
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (Map.Entry<String, Locale> entry : locales.entrySet()) {
            List<String> line = new ArrayList<>(List.of(entry.getKey(), "n", numbers(entry.getValue())));
            if (WITH_NAMES.contains(entry.getKey())) {
                addNames(line, entry.getValue());
            }
            out.print(String.join("\t", line) + "\n");
        }
    }

    private static String numbers(Locale locale) throws ReflectiveOperationException {
        DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
        List<Object> items = new ArrayList<>(List.of(
                symbols.getZeroDigit(), symbols.getGroupingSeparator(), symbols.getDecimalSeparator(),
                symbols.getMonetaryGroupingSeparator(), symbols.getMonetaryDecimalSeparator(), symbols.getPerMill(),
                symbols.getPercent(), symbols.getMinusSign(), symbols.getInfinity(), symbols.getNaN(),
                symbols.getExponentSeparator(), symbols.getCurrencySymbol(), symbols.getInternationalCurrencySymbol()));
        for (String name : List.of("perMillText", "percentText", "minusSignText")) {
            Field field = DecimalFormatSymbols.class.getDeclaredField(name);
            field.setAccessible(true);
            items.add(field.get(symbols));
        }
        for (NumberFormat format : List.of(NumberFormat.getNumberInstance(locale),
                NumberFormat.getCurrencyInstance(locale), NumberFormat.getPercentInstance(locale))) {
            items.add(((DecimalFormat) format).toPattern());
        }
        items.add(CalendarDataUtility.retrieveFirstDayOfWeek(locale));
        items.add(CalendarDataUtility.retrieveMinimalDaysInFirstWeek(locale));
        return items.stream().map(String::valueOf).collect(Collectors.joining("|"));
    }

    private static void addNames(List<String> line, Locale locale) {
        DateFormatSymbols symbols = DateFormatSymbols.getInstance(locale);
        String[][] lists = {
            symbols.getEras(), symbols.getMonths(), symbols.getShortMonths(), symbols.getWeekdays(),
            symbols.getShortWeekdays(), symbols.getAmPmStrings(), {symbols.getLocalPatternChars()},
        };
        for (int index = 0; index < lists.length; index++) {
            line.addAll(List.of("symbols" + index, String.join("|", lists[index])));
        }
        for (int field : NAMED_FIELDS) {
            for (int style : STYLES) {
                List<String> names = new ArrayList<>();
                for (int value = 0; value < 12; value++) {
                    String name =
                            CalendarDataUtility.retrieveJavaTimeFieldValueName("gregory", field, value, style, locale);
                    names.add(name == null ? "" : name);
                }
                line.addAll(List.of(field + "/" + style, String.join("|", names)));
            }
        }
    }
}
