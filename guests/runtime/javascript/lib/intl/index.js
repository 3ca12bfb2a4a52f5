// `Intl`, and the methods of the standard classes that rest on it.
const { Collator } = require("./collator");
const { DateTimeFormat, withDefaults } = require("./dates");
const { NumberFormat } = require("./numbers");

/** @typedef {import("./locales").Locales} Locales */
/** @typedef {import("./locales").Options} Options */

/** The three oldest classes can be called without `new`. @param {new (...args: any[]) => object} made @returns {any} */
const callable = (made) => new Proxy(made, { apply: (_, __, args) => new made(...args) });

const Intl = {
  Collator: callable(Collator),
  DateTimeFormat: callable(DateTimeFormat),
  NumberFormat: callable(NumberFormat),
  ...require("./phrases"),
};
const usualCollator = new Intl.Collator();
const usualNumbers = new Intl.NumberFormat();

/** @param {object} prototype @param {string} name @param {(this: any, ...args: any[]) => unknown} value */
const define = (prototype, name, value) => Object.defineProperty(prototype, name, { value, writable: true, configurable: true });

/** @param {string} name @param {boolean} wantsDate @param {boolean} wantsTime */
const defineOnDate = (name, wantsDate, wantsTime) =>
  define(Date.prototype, name, function (/** @type {Locales} */ locales, /** @type {Options} */ options = {}) {
    return isNaN(this.getTime()) ? "Invalid Date" : new Intl.DateTimeFormat(locales, withDefaults(options, wantsDate, wantsTime)).format(this);
  });

define(globalThis, "Intl", /** @type {any} */ (Intl));
define(String.prototype, "localeCompare", function (other, locales, options) {
  return (locales === undefined && options === undefined ? usualCollator : new Intl.Collator(locales, options)).compare(this, other);
});
for (const { prototype } of [Number, BigInt]) {
  define(prototype, "toLocaleString", function (locales, options) {
    return (locales === undefined && options === undefined ? usualNumbers : new Intl.NumberFormat(locales, options)).format(this.valueOf());
  });
}
for (const prototype of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
  define(prototype, "toLocaleString", function (locales, options) {
    return Array.from(this, (/** @type {any} */ item) => item?.toLocaleString(locales, options)).join();
  });
}
defineOnDate("toLocaleString", true, true);
defineOnDate("toLocaleDateString", true, false);
defineOnDate("toLocaleTimeString", false, true);
