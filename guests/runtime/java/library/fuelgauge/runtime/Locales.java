package fuelgauge.runtime;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The data of locales, from the table that the tool LocaleTable made. */
public final class Locales {
    /** The places in {@link #numbers} after those of the symbols. */
    public static final int PATTERNS = 16;
    public static final int FIRST_DAY_OF_WEEK = 19;
    public static final int MINIMAL_DAYS_IN_FIRST_WEEK = 20;

    private static final Map<Locale, Map<String, String>> LOADED = new HashMap<>();
    private static final Map<Locale, String[]> NUMBERS = new HashMap<>();

    private Locales() {}

    public static String[] numbers(Locale locale) {
        return NUMBERS.computeIfAbsent(locale, unused -> list(locale, "n"));
    }

    public static String[] list(Locale locale, String key) {
        String list = LOADED.computeIfAbsent(locale, Locales::load).get(key);
        if (list == null) {
            throw Faults.unavailable("this part of the locale " + locale.toLanguageTag());
        }
        return list.split("\\|", -1);
    }

    private static Map<String, String> load(Locale locale) {
        byte[] table;
        try (InputStream file = new FileInputStream("/dev/module/java/locales.txt")) {
            table = file.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        // As in the JDK, a locale that is not known falls back on its language, and then on the root.
        for (String tag : new String[] {locale.toLanguageTag(), locale.getLanguage(), "und"}) {
            for (int start = 0, end = 0; start < table.length; start = ++end) {
                while (table[end] != '\n') {
                    end++;
                }
                if (new String(table, start, tag.length() + 1, StandardCharsets.ISO_8859_1).equals(tag + "\t")) {
                    return entries(new String(table, start, end - start, StandardCharsets.UTF_8).split("\t"));
                }
            }
        }
        return Map.of();
    }

    private static Map<String, String> entries(String[] line) {
        Map<String, String> entries = new HashMap<>();
        for (int index = 1; index + 1 < line.length; index += 2) {
            entries.put(line[index], line[index + 1]);
        }
        return entries;
    }
}
