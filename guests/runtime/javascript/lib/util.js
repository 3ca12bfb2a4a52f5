// Node's `util`.
const host = require("./host");
const { inspect } = require("./inspect");

/** @param {unknown} value */
const plain = (value) => (typeof value === "string" ? value : inspect(value));

/** Whether the program has given the value a `toString` of its own. @param {any} value */
const describesItself = (value) =>
  typeof value.toString === "function" && !Function.prototype.toString.call(value.toString).includes("[native code]");

/** @param {(value: any) => number} read */
const numeric = (read) => (/** @type {unknown} */ value) =>
  inspect(typeof value === "bigint" ? value : typeof value === "symbol" ? NaN : read(value));

/** @type {Record<string, (value: any) => string>} */
const CONVERSIONS = {
  s(value) {
    const isShown = typeof value === "number" || typeof value === "bigint" || (typeof value === "object" && value && !describesItself(value));
    return isShown ? inspect(value, { depth: 0 }) : String(value);
  },
  d: numeric(Number),
  i: numeric(parseInt),
  f: (value) => inspect(typeof value === "symbol" ? NaN : parseFloat(value)),
  j: (value) => JSON.stringify(value),
  o: (value) => inspect(value, { depth: 4 }),
  O: (value) => inspect(value),
  c: () => "",
};

/** @param {unknown[]} values */
function format(...values) {
  if (values.length === 1) return plain(values[0]);
  if (typeof values[0] === "string" && values[0].includes("%")) {
    values[0] = values[0].replace(/%([sdifjoOc%])/g, (whole, letter) =>
      letter === "%" ? "%" : values.length > 1 ? CONVERSIONS[letter](values.splice(1, 1)[0]) : whole,
    );
  }
  return values.map(plain).join(" ");
}

/** Compares two values part by part. Without `isStrict`, primitives are compared with `==` and classes are ignored.
 * @param {any} left @param {any} right @param {boolean} isStrict @param {unknown[][]} open @returns {boolean} */
function isDeepEqual(left, right, isStrict, open = []) {
  if (Object.is(left, right)) return true;
  if (Object(left) !== left || Object(right) !== right) return !isStrict && Object(left) !== left && Object(right) !== right && left == right;
  const kind = host.kindOf(left);
  if (typeof left === "function" || kind !== host.kindOf(right)) return false;
  if (isStrict && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
  if (open.some(([one, other]) => one === left && other === right)) return true;
  const inside = [...open, [left, right]];
  const areEqual = (/** @type {unknown} */ one, /** @type {unknown} */ other) => isDeepEqual(one, other, isStrict, inside);
  if (kind === "Set" || kind === "Map") {
    const unmatched = [...right];
    const isMatched = (/** @type {unknown} */ item) => {
      const index = unmatched.findIndex((other) => areEqual(item, other));
      return index >= 0 && unmatched.splice(index, 1);
    };
    if (left.size !== right.size || ![...left].every(isMatched)) return false;
  }
  if (kind === "Array" && left.length !== right.length) return false;
  if (["Date", "Number", "String", "Boolean"].includes(kind) && !Object.is(left.valueOf(), right.valueOf())) return false;
  if (["RegExp", "Error"].includes(kind) && String(left) !== String(right)) return false;
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => Object.hasOwn(right, key) && areEqual(left[key], right[key]));
}

/** @param {Function} work */
const promisify = (work) =>
  /** @this {unknown} @param {unknown[]} args */
  function (...args) {
    return new Promise((resolve, reject) => {
      if (work === setTimeout) work(resolve, ...args);
      else work.call(this, ...args, (/** @type {unknown} */ error, /** @type {unknown} */ result) => (error ? reject(error) : resolve(result)));
    });
  };

const util = {
  format,
  inspect,
  isDeepStrictEqual: (/** @type {unknown} */ left, /** @type {unknown} */ right) => isDeepEqual(left, right, true),
  promisify,
};

module.exports = { format, isDeepEqual, util };
