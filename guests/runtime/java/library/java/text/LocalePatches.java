package java.text;

import fuelgauge.runtime.Faults;
import fuelgauge.runtime.Locales;
import java.util.Locale;

// Formats take their data from the runtime's table of locales.

class DecimalFormatSymbolsPatch {
    private Locale locale;
    private char zeroDigit;
    private char groupingSeparator;
    private char decimalSeparator;
    private char monetaryGroupingSeparator;
    private char monetarySeparator;
    private char perMill;
    private char percent;
    private char minusSign;
    private char digit;
    private char patternSeparator;
    private char exponential;
    private String infinity;
    private String NaN;
    private String exponentialSeparator;
    private String currencySymbol;
    private String intlCurrencySymbol;
    private String perMillText;
    private String percentText;
    private String minusSignText;

    static DecimalFormatSymbols getInstance(Locale locale) {
        return new DecimalFormatSymbols(locale);
    }

    private void initialize(Locale wanted) {
        String[] items = Locales.numbers(wanted);
        locale = wanted;
        zeroDigit = items[0].charAt(0);
        groupingSeparator = items[1].charAt(0);
        decimalSeparator = items[2].charAt(0);
        monetaryGroupingSeparator = items[3].charAt(0);
        monetarySeparator = items[4].charAt(0);
        perMill = items[5].charAt(0);
        percent = items[6].charAt(0);
        minusSign = items[7].charAt(0);
        infinity = items[8];
        NaN = items[9];
        exponentialSeparator = items[10];
        exponential = exponentialSeparator.charAt(0);
        currencySymbol = items[11];
        intlCurrencySymbol = items[12];
        perMillText = items[13];
        percentText = items[14];
        minusSignText = items[15];
        digit = '#';
        patternSeparator = ';';
    }

    private void initializeCurrency(Locale wanted) {}
}

class DecimalFormatPatch {
    DecimalFormatPatch() {
        this(Locales.numbers(Locale.getDefault(Locale.Category.FORMAT))[Locales.PATTERNS]);
    }

    /** Being empty, this only names the class's own. */
    DecimalFormatPatch(String pattern) {}
}

abstract class NumberFormatPatch {
    private static final int PERCENT = 2;
    private static final int INTEGER = 4;

    private static NumberFormat getInstance(Locale locale, NumberFormat.Style style, int choice) {
        if (choice > PERCENT && choice != INTEGER) {
            throw Faults.unavailable("java.text.CompactNumberFormat");
        }
        String pattern = Locales.numbers(locale)[Locales.PATTERNS + choice % INTEGER];
        DecimalFormat format = new DecimalFormat(pattern, new DecimalFormatSymbols(locale));
        if (choice == INTEGER) {
            format.setMaximumFractionDigits(0);
            format.setDecimalSeparatorAlwaysShown(false);
            format.setParseIntegerOnly(true);
        }
        return format;
    }
}

class DateFormatSymbolsPatch {
    Locale locale;
    String[] eras;
    String[] months;
    String[] shortMonths;
    String[] weekdays;
    String[] shortWeekdays;
    String[] ampms;
    String localPatternChars;

    private static DateFormatSymbols getProviderInstance(Locale locale) {
        return new DateFormatSymbols(locale);
    }

    private void initializeData(Locale wanted) {
        locale = wanted;
        eras = Locales.list(wanted, "symbols0");
        months = Locales.list(wanted, "symbols1");
        shortMonths = Locales.list(wanted, "symbols2");
        weekdays = Locales.list(wanted, "symbols3");
        shortWeekdays = Locales.list(wanted, "symbols4");
        ampms = Locales.list(wanted, "symbols5");
        localPatternChars = Locales.list(wanted, "symbols6")[0];
    }
}
