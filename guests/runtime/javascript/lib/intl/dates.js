// `Intl.DateTimeFormat`, for American and British English. The only time zone is the sandbox's own, UTC.
const { choice, chosenLocale, joined, notOffered, part } = require("./locales");

/** @typedef {import("./locales").Options} Options */

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const DATE = { year: "numeric", month: "numeric", day: "numeric" };
const TIME = { hour: "numeric", minute: "numeric", second: "numeric" };
/** @type {Record<string, Options>} */
const DATE_STYLES = {
  full: { ...DATE, weekday: "long", month: "long" },
  long: { ...DATE, month: "long" },
  medium: { ...DATE, month: "short" },
  short: { ...DATE, year: "2-digit" },
};
/** @type {Record<string, Options>} */
const TIME_STYLES = {
  full: { ...TIME, timeZoneName: "long" },
  long: { ...TIME, timeZoneName: "short" },
  medium: TIME,
  short: { hour: "numeric", minute: "numeric" },
};

/** @param {Options} options */
const asksForDate = (options) => Boolean(options.weekday || options.year || options.month || options.day || options.dateStyle);
/** @param {Options} options */
const asksForTime = (options) => Boolean(options.hour || options.minute || options.second || options.timeStyle);
/** @param {number} number @param {unknown} isPadded */
const digits = (number, isPadded) => String(number).padStart(isPadded ? 2 : 1, "0");
/** @param {string} name @param {string} style */
const shortened = (name, style) => name.slice(0, { short: 3, narrow: 1 }[style]);

class DateTimeFormat {
  /** @type {Options} */
  #options;

  /** @param {import("./locales").Locales} [locales] @param {Options} options */
  constructor(locales, options = {}) {
    const locale = chosenLocale(locales, /^en-GB$/i);
    if (!/^(Etc\/)?(UTC|GMT)$/i.test(options.timeZone ?? "UTC")) notOffered(`The time zone ${options.timeZone}`);
    for (const name of ["era", "dayPeriod", "fractionalSecondDigits"]) choice(options, name, undefined);
    for (const name of ["dateStyle", "timeStyle"]) choice(options, name, undefined, "full", "long", "medium", "short");
    for (const name of ["year", "day", "hour", "minute", "second"]) choice(options, name, undefined, "numeric", "2-digit");
    choice(options, "month", undefined, "numeric", "2-digit", "long", "short", "narrow");
    choice(options, "weekday", undefined, "long", "short", "narrow");
    choice(options, "timeZoneName", undefined, "short", "long");
    choice(options, "calendar", "gregory");
    const isBritish = locale === "en-GB";
    const cycle = choice(options, "hourCycle", isBritish ? "h23" : "h12", "h11", "h12", "h23", "h24");
    this.#options = {
      ...options,
      ...(asksForDate(options) || asksForTime(options) ? {} : DATE),
      ...(isBritish && options.dateStyle === "short" ? DATE : DATE_STYLES[options.dateStyle]),
      ...TIME_STYLES[options.timeStyle],
      locale,
      timeZone: "UTC",
      hourCycle: options.hour12 === undefined ? cycle : options.hour12 ? "h12" : "h23",
    };
    Object.defineProperty(this, "format", { value: (/** @type {Date | number} */ date) => joined(this.formatToParts(date)) });
  }

  /** @param {Date | number} moment */
  formatToParts(moment = Date.now()) {
    const date = new Date(Number(moment));
    if (isNaN(date.getTime())) throw new RangeError("Invalid time value");
    const fields = this.#fields(date);
    const pieces = this.#pattern().match(/\{\w+\}|[^{]+/g) ?? [];
    return pieces.map((piece) => (piece[0] === "{" ? part(piece.slice(1, -1), fields[piece.slice(1, -1)]) : part("literal", piece)));
  }

  /** The names of the fields in braces, and the text between them. */
  #pattern() {
    const options = this.#options;
    /** @param {string} separator @param {string[]} names */
    const chain = (separator, ...names) => names.filter((name) => options[name]).map((name) => `{${name}}`).join(separator);
    /** @param {string} separator @param {string[]} pieces */
    const join = (separator, ...pieces) => pieces.filter(Boolean).join(separator);
    const isBritish = options.locale === "en-GB";
    const order = isBritish ? ["day", "month", "year"] : ["month", "day", "year"];
    const inWords = isBritish || !options.day ? chain(" ", ...order) : join(", ", chain(" ", "month", "day"), chain("", "year"));
    const day = this.#hasNumericMonth() ? chain("/", ...order) : inWords;
    const hasComma = !isBritish || options.year || this.#hasNumericMonth();
    const isDayFirst = !isBritish && !options.month;
    const date = isDayFirst ? join(" ", day, chain("", "weekday")) : join(hasComma ? ", " : " ", chain("", "weekday"), day);
    const period = options.hour && ["h11", "h12"].includes(options.hourCycle) ? "{dayPeriod}" : "";
    const time = join(" ", chain(":", "hour", "minute", "second"), period, chain("", "timeZoneName"));
    return join(options.month === "long" ? " at " : day ? ", " : " ", date, time);
  }

  #hasNumericMonth() {
    return ["numeric", "2-digit"].includes(this.#options.month);
  }

  /** @param {Date} date @returns {Record<string, string>} */
  #fields(date) {
    const { locale, weekday, year, month, day, hour, minute, second, hourCycle, timeZoneName } = this.#options;
    const isBritish = locale === "en-GB";
    const isPadded = isBritish && this.#hasNumericMonth() && (day || year);
    const hours = date.getUTCHours();
    const monthName = isBritish && month === "short" && date.getUTCMonth() === 8 ? "Sept" : shortened(MONTHS[date.getUTCMonth()], month);
    const onClock = { h11: hours % 12, h12: hours % 12 || 12, h24: hours || 24 }[String(hourCycle)] ?? hours;
    const period = hours < 12 ? "AM" : "PM";
    return {
      weekday: shortened(WEEKDAYS[date.getUTCDay()], weekday),
      year: year === "2-digit" ? digits(date.getUTCFullYear() % 100, true) : String(date.getUTCFullYear()),
      month: this.#hasNumericMonth() ? digits(date.getUTCMonth() + 1, isPadded || month === "2-digit") : monthName,
      day: digits(date.getUTCDate(), isPadded || day === "2-digit"),
      hour: digits(onClock, hour === "2-digit" || ["h23", "h24"].includes(hourCycle)),
      minute: digits(date.getUTCMinutes(), hour || second),
      second: digits(date.getUTCSeconds(), minute),
      dayPeriod: isBritish ? period.toLowerCase() : period,
      timeZoneName: timeZoneName === "long" ? "Coordinated Universal Time" : "UTC",
    };
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}

/** The options that a method of `Date` stands for. @param {Options} options @param {boolean} wantsDate @param {boolean} wantsTime */
function withDefaults(options, wantsDate, wantsTime) {
  const isSettled = (wantsDate && asksForDate(options)) || (wantsTime && asksForTime(options));
  return isSettled ? options : { ...options, ...(wantsDate && DATE), ...(wantsTime && TIME) };
}

module.exports = { DateTimeFormat, withDefaults };
