// Unicode's default order of texts, which English uses: first by letters, then by accents, and then by case.
// It is exact for Latin letters. Those of other scripts come after them, in the order of their code points.
const host = require("../host");
const { choice, chosenLocale } = require("./locales");

/** Languages that change nothing in the default order. */
const LOCALES = /^(en|de|fr|it|pt|nl|id)(-[a-z]{2})?$/i;
const PUNCTUATION = "\t\n\v\f\r \u00a0_-\u2010\u2013\u2014,;:!¡?¿.·'‘’\"“”«»()[]{}§¶@*/\\&#%";
const SYMBOLS = "`´^°©®+±÷×<=>¬|~";
const CURRENCIES = "¢$£¥€₹";
const ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335\u036f";
/** Letters that sort as other letters with a mark. @type {Record<string, string>} */
const VARIANTS = { ß: "s\u036fs", æ: "a\u036fe", œ: "o\u036fe", ø: "o\u0338", đ: "d\u0335", ð: "d\u036f", ł: "l\u0335", ħ: "h\u0335" };
/** Each kind of character has a range of weights that is wide enough for any code point. */
const RANGE = 2 ** 21;
const LEVELS = { base: [0], accent: [0, 1], case: [0, 2], variant: [0, 1, 2] };

/** @param {string} letter */
function primaryWeight(letter) {
  const code = letter.codePointAt(0) ?? 0;
  const listed = (PUNCTUATION + SYMBOLS).indexOf(letter);
  if (listed >= 0) return listed;
  if (CURRENCIES.includes(letter)) return 2 * RANGE + CURRENCIES.indexOf(letter);
  return (/\p{L}/u.test(letter) ? 4 : /\p{N}/u.test(letter) ? 3 : 1) * RANGE + code;
}

class Collator {
  #options;

  /** @param {import("./locales").Locales} [locales] @param {import("./locales").Options} options */
  constructor(locales, options = {}) {
    this.#options = {
      locale: chosenLocale(locales, LOCALES),
      sensitivity: choice(options, "sensitivity", .../** @type {const} */ (["variant", "base", "accent", "case"])),
      caseFirst: choice(options, "caseFirst", "false", "lower", "upper"),
      ignorePunctuation: Boolean(options.ignorePunctuation),
      numeric: Boolean(options.numeric),
    };
    const { sensitivity, caseFirst, ignorePunctuation, numeric } = this.#options;
    const isUsual = sensitivity === "variant" && caseFirst !== "upper" && !ignorePunctuation && !numeric;
    /** @type {(left: unknown, right: unknown) => number} */
    const compare = (left, right) =>
      (isUsual ? host.collateAscii(`${left}`, `${right}`) : undefined) ?? this.#compareWeights(`${left}`, `${right}`);
    Object.defineProperty(this, "compare", { value: compare });
  }

  /** @param {string} left @param {string} right */
  #compareWeights(left, right) {
    const ones = this.#weights(left);
    const others = this.#weights(right);
    for (const level of LEVELS[this.#options.sensitivity]) {
      const index = ones[level].findIndex((weight, index) => weight !== others[level][index]);
      const difference = index < 0 ? ones[level].length - others[level].length : ones[level][index] - (others[level][index] ?? -1);
      if (difference) return Math.sign(difference);
    }
    return 0;
  }

  /** The weights of a text's letters, of its accents, and of its cases. @param {string} text */
  #weights(text) {
    const { caseFirst, ignorePunctuation, numeric } = this.#options;
    /** @type {number[][]} */
    const [letters, accents, cases] = [[], [], []];
    for (const unit of text.normalize("NFD").match(numeric ? /\d+|[^]/gu : /[^]/gu) ?? []) {
      const lower = unit.toLowerCase();
      const isNumber = numeric && /^\d/.test(unit);
      const spelled = isNumber ? unit.replace(/^0+/, "") : (VARIANTS[lower] ?? lower);
      // A number with more digits is the larger one.
      if (isNumber) letters.push(3 * RANGE, spelled.length);
      for (const letter of spelled) {
        if (/\p{Mn}/u.test(letter)) accents.push(ACCENTS.indexOf(letter) + 1 || letter.charCodeAt(0));
        else if (PUNCTUATION.includes(letter) ? !ignorePunctuation : !/\p{C}/u.test(letter)) {
          letters.push(primaryWeight(letter));
          accents.push(0);
          cases.push(Number((lower !== unit) !== (caseFirst === "upper")));
        }
      }
    }
    return [letters, accents, cases];
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}

module.exports = { Collator };
