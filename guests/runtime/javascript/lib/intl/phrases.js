// `Intl.PluralRules`, `Intl.ListFormat` and `Intl.RelativeTimeFormat`, for English.
const { choice, chosenLocale } = require("./locales");
const { NumberFormat } = require("./numbers");

/** @typedef {import("./locales").Locales} Locales */
/** @typedef {import("./locales").Options} Options */

const UNITS = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];

class PluralRules {
  #isOrdinal;
  #numbers;

  /** @param {Locales} [locales] @param {Options} options */
  constructor(locales, options = {}) {
    chosenLocale(locales, /^en-[a-z]{2}$/i);
    this.#isOrdinal = choice(options, "type", "cardinal", "ordinal") === "ordinal";
    this.#numbers = new NumberFormat("en", { ...options, useGrouping: false, signDisplay: "never" });
  }

  /** @param {number} number */
  select(number) {
    const shown = Reflect.get(this.#numbers, "format")(number);
    if (!this.#isOrdinal) return shown === "1" ? "one" : "other";
    return (Math.floor(shown / 10) % 10 !== 1 && ["other", "one", "two", "few"][shown % 10]) || "other";
  }
}

class ListFormat {
  /** What comes before the last item. */
  #word;
  #separator;
  #hasSerialComma;

  /** @param {Locales} [locales] @param {Options} options */
  constructor(locales, options = {}) {
    const isAmerican = chosenLocale(locales, /^en-GB$/i) === "en-US";
    const type = choice(options, "type", "conjunction", "disjunction", "unit");
    const style = choice(options, "style", "long", "short", "narrow");
    const and = style === "narrow" ? "" : style === "short" && isAmerican ? "& " : "and ";
    this.#word = type === "disjunction" ? "or " : type === "conjunction" ? and : "";
    this.#separator = type === "unit" && style === "narrow" ? " " : ", ";
    this.#hasSerialComma = isAmerican;
  }

  /** @param {Iterable<string>} list */
  format(list = []) {
    const items = [...list];
    if (items.length < 2 || !this.#word) return items.join(this.#separator);
    const last = items.pop();
    return `${items.join(", ")}${items.length > 1 && this.#hasSerialComma ? "," : ""} ${this.#word}${last}`;
  }
}

class RelativeTimeFormat {
  #usesWords;

  /** @param {Locales} [locales] @param {Options} options */
  constructor(locales, options = {}) {
    chosenLocale(locales, /^en-GB$/i);
    choice(options, "style", "long");
    this.#usesWords = choice(options, "numeric", "always", "auto") === "auto";
  }

  /** @param {number} count @param {string} units */
  format(count, units) {
    const unit = units.replace(/s$/, "");
    if (!UNITS.includes(unit)) throw new RangeError(`Invalid unit argument for format() '${units}'`);
    const usual = UNITS.indexOf(unit) > 3 ? [`last ${unit}`, `this ${unit}`, `next ${unit}`] : ["", `this ${unit}`];
    const words = { second: ["", "now"], day: ["yesterday", "today", "tomorrow"] }[unit] ?? usual;
    if (this.#usesWords && words[count + 1]) return words[count + 1];
    const amount = Math.abs(count).toLocaleString();
    const span = `${amount} ${unit}${amount === "1" ? "" : "s"}`;
    return count < 0 || Object.is(count, -0) ? `${span} ago` : `in ${span}`;
  }
}

module.exports = { ListFormat, PluralRules, RelativeTimeFormat };
