// `Intl.NumberFormat`, for American, British and Indian English.
const { choice, chosenLocale, joined, notOffered, part } = require("./locales");

/** A number that is not negative, as `digits` times ten to the `exponent`. @typedef {{digits: bigint, exponent: number}} Decimal */

/** Other currencies are shown by their codes. @type {Record<string, string>} */
const SYMBOLS = {
  USD: "$", EUR: "€", GBP: "£", JPY: "¥", INR: "₹", KRW: "₩", CNY: "CN¥", CAD: "CA$", AUD: "A$", NZD: "NZ$", HKD: "HK$",
  MXN: "MX$", BRL: "R$", TWD: "NT$", ILS: "₪", VND: "₫", PHP: "₱",
};
const WITHOUT_CENTS = ["JPY", "KRW", "VND", "CLP", "ISK", "PYG", "UGX"];
const WITH_THOUSANDTHS = ["BHD", "JOD", "KWD", "OMR", "TND"];
const MAGNITUDES = { short: ["", "K", "M", "B", "T"], long: ["", " thousand", " million", " billion", " trillion"] };

/** As in Node, what is rounded is the shortest decimal form, so 1.005 becomes 1.01. @param {number | bigint} value @returns {Decimal} */
function decimalOf(value) {
  const [mantissa, power = "0"] = String(value).replace("-", "").split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

/** The power of ten of the first digit. @param {Decimal} number */
const magnitudeOf = ({ digits, exponent }) => (digits ? String(digits).length - 1 + exponent : 0);

/** Rounds half away from zero, to a multiple of ten to the `exponent`. @param {Decimal} number @param {number} exponent @returns {Decimal} */
function rounded(number, exponent) {
  if (number.exponent >= exponent) return number;
  const unit = 10n ** BigInt(exponent - number.exponent);
  return { digits: (number.digits + unit / 2n) / unit, exponent };
}

/** @param {import("./locales").Options} options @param {string} name @param {number} least @param {number} most */
function count(options, name, least, most) {
  if (options[name] === undefined) return undefined;
  if (!(options[name] >= least && options[name] <= most)) throw new RangeError(`${name} value is out of range.`);
  return Math.floor(options[name]);
}

class NumberFormat {
  #options;
  /** Compact notation by default keeps two digits, or all whole ones. */
  #roundsCompactly;

  /** @param {import("./locales").Locales} [locales] @param {import("./locales").Options} options */
  constructor(locales, options = {}) {
    const locale = chosenLocale(locales, /^en-(GB|IN)$/i);
    const style = choice(options, "style", "decimal", "percent", "currency");
    const notation = choice(options, "notation", "standard", "compact", "scientific");
    if (style === "currency" && !options.currency) throw new TypeError("Currency code is required with currency style.");
    if (notation === "compact" && locale !== "en-US") notOffered(`Compact notation in ${locale}`);
    choice(options, "roundingMode", "halfExpand");
    choice(options, "roundingPriority", "auto");
    choice(options, "roundingIncrement", 1);
    const currency = style === "currency" ? String(options.currency).toUpperCase() : "";
    const cents = !currency || notation === "compact" || WITHOUT_CENTS.includes(currency) ? 0 : WITH_THOUSANDTHS.includes(currency) ? 3 : 2;
    const least = count(options, "minimumFractionDigits", 0, 100);
    const most = count(options, "maximumFractionDigits", least ?? 0, 100);
    const leastSignificant = count(options, "minimumSignificantDigits", 1, 21);
    const mostSignificant = count(options, "maximumSignificantDigits", leastSignificant ?? 1, 21) ?? (leastSignificant && 21);
    this.#roundsCompactly = notation === "compact" && (least ?? most ?? mostSignificant) === undefined;
    this.#options = {
      locale,
      style,
      notation,
      currency,
      currencyDisplay: choice(options, "currencyDisplay", "symbol", "code"),
      currencySign: choice(options, "currencySign", "standard", "accounting"),
      compactDisplay: choice(options, "compactDisplay", .../** @type {const} */ (["short", "long"])),
      signDisplay: choice(options, "signDisplay", "auto", "always", "exceptZero", "negative", "never"),
      trailingZeroDisplay: choice(options, "trailingZeroDisplay", "auto", "stripIfInteger"),
      useGrouping: options.useGrouping ?? (notation === "compact" ? "min2" : "auto"),
      minimumIntegerDigits: count(options, "minimumIntegerDigits", 1, 21) ?? 1,
      minimumFractionDigits: least ?? Math.min(cents, most ?? cents),
      maximumFractionDigits: most ?? Math.max(least ?? 0, style === "decimal" ? 3 : cents),
      minimumSignificantDigits: leastSignificant ?? 1,
      maximumSignificantDigits: mostSignificant,
    };
    Object.defineProperty(this, "format", { value: (/** @type {unknown} */ value) => joined(this.formatToParts(value)) });
  }

  /** @param {unknown} given */
  formatToParts(given) {
    const { style, currency, signDisplay, currencySign } = this.#options;
    const value = typeof given === "bigint" ? given : Number(given);
    const isFinite = typeof value === "bigint" || Number.isFinite(value);
    const digits = isFinite ? this.#scaled(decimalOf(value)) : [Number.isNaN(value) ? part("nan", "NaN") : part("infinity", "∞")];
    const isZero = digits.every(({ type, value }) => type !== "infinity" && !/[1-9]/.test(value));
    const isNegative = value < 0 || Object.is(value, -0);
    const hasSign = { auto: isNegative, always: true, exceptZero: !isZero, negative: isNegative && !isZero }[signDisplay];
    const parts = [...(currency ? this.#currency() : []), ...digits, ...(style === "percent" ? [part("percentSign", "%")] : [])];
    if (!hasSign) return parts;
    if (isNegative && currency && currencySign === "accounting") return [part("literal", "("), ...parts, part("literal", ")")];
    return [isNegative ? part("minusSign", "-") : part("plusSign", "+"), ...parts];
  }

  #currency() {
    const { locale, currency, currencyDisplay } = this.#options;
    const isForeign = (currency === "USD" && locale === "en-GB") || (currency === "JPY" && locale !== "en-US");
    const symbol = currencyDisplay === "symbol" && SYMBOLS[currency];
    return symbol ? [part("currency", (isForeign ? currency.slice(0, 2) : "") + symbol)] : [part("currency", currency), part("literal", "\u00a0")];
  }

  /** The digits, and what the notation puts after them. @param {Decimal} given */
  #scaled(given) {
    const { style, notation, compactDisplay } = this.#options;
    const number = { ...given, exponent: given.exponent + (style === "percent" ? 2 : 0) };
    const powerFor = (/** @type {number} */ magnitude) =>
      notation === "scientific" ? magnitude : notation === "compact" ? Math.min(Math.max(Math.floor(magnitude / 3), 0), 4) * 3 : 0;
    const dividedBy = (/** @type {number} */ power) => this.#rounded({ ...number, exponent: number.exponent - power });
    const first = powerFor(magnitudeOf(number));
    // Rounding may carry into the next power, as 999,999 does into 1M.
    const power = powerFor(magnitudeOf(dividedBy(first)) + first);
    const parts = this.#digits(dividedBy(power));
    if (notation === "scientific") return [...parts, part("exponentSeparator", "E"), part("exponentInteger", String(power))];
    return power ? [...parts, part("compact", MAGNITUDES[compactDisplay][power / 3])] : parts;
  }

  /** @param {Decimal} number */
  #rounded(number) {
    const { maximumSignificantDigits, maximumFractionDigits } = this.#options;
    if (this.#roundsCompactly) return rounded(number, Math.min(magnitudeOf(number) - 1, 0));
    return rounded(number, maximumSignificantDigits ? magnitudeOf(number) + 1 - maximumSignificantDigits : -maximumFractionDigits);
  }

  /** @param {Decimal} number */
  #digits(number) {
    const options = this.#options;
    const places = Math.max(-number.exponent, 0);
    const text = String(number.digits * 10n ** BigInt(number.exponent + places)).padStart(places + options.minimumIntegerDigits, "0");
    const whole = text.slice(0, text.length - places);
    const needed = text.slice(whole.length).replace(/0+$/, "");
    const least = options.maximumSignificantDigits ? options.minimumSignificantDigits - 1 - magnitudeOf(number) : options.minimumFractionDigits;
    const fraction = needed || options.trailingZeroDisplay === "auto" ? needed.padEnd(least, "0") : "";
    const isGrouped = options.useGrouping && (options.useGrouping !== "min2" || whole.length > 4);
    const groups = isGrouped ? whole.split(options.locale === "en-IN" ? /(?=(?:\d\d)*\d{3}$)/ : /(?=(?:\d{3})+$)/) : [whole];
    const parts = groups.flatMap((group) => [part("group", ","), part("integer", group)]).slice(1);
    return fraction ? [...parts, part("decimal", "."), part("fraction", fraction)] : parts;
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}

module.exports = { NumberFormat };
