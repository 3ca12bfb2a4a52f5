// What the parts of `Intl` share. They know only English, and refuse what they would otherwise get wrong.

/** @typedef {string | string[] | undefined} Locales */
/** @typedef {Record<string, any>} Options */
/** @typedef {{type: string, value: string}} Part */

/** @param {string} what @returns {never} */
function notOffered(what) {
  throw new RangeError(`${what} is not offered in this sandbox`);
}

/** The first of the wanted locales, which must be among the known ones. @param {Locales} wanted @param {RegExp} known */
function chosenLocale(wanted, known) {
  const name = String([wanted ?? []].flat()[0] ?? "default");
  if (/^(default|und|en|en-us)$/i.test(name)) return "en-US";
  return known.test(name) ? name.replace(/-.*/, (region) => region.toUpperCase()) : notOffered(`The locale ${name}`);
}

/** An option's value. The first of those that are offered is the default.
 * @template T @param {Options} options @param {string} name @param {T[]} offered @returns {T} */
function choice(options, name, ...offered) {
  const value = options[name] ?? offered[0];
  return offered.includes(value) ? value : notOffered(`The option ${name}: ${value}`);
}

/** @param {Part[]} parts */
const joined = (parts) => parts.map((part) => part.value).join("");

/** @param {string} type @param {string} value @returns {Part} */
const part = (type, value) => ({ type, value });

module.exports = { choice, chosenLocale, joined, notOffered, part };
