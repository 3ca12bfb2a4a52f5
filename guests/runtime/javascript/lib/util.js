// Node's `util`: how `console.log` shows values. Unlike Node's, it keeps each value on one line.

const DEPTH = 2;

/** @param {string} text */
const quoted = (text) => `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

/** @param {any} value @param {unknown[]} outer @returns {string} */
function shown(value, outer) {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return value.name ? `[Function: ${value.name}]` : "[Function (anonymous)]";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (value instanceof Error) return `${value}\n${value.stack ?? ""}`.trimEnd();
  if (value instanceof Date) return value.toISOString();
  if (value instanceof RegExp) return String(value);
  if (outer.includes(value)) return "[Circular]";
  const kind = value.constructor?.name ?? "Object";
  if (outer.length > DEPTH) return `[${kind}]`;
  const inner = (/** @type {unknown} */ part) => shown(part, [...outer, value]);
  /** @param {string} title @param {string} brackets @param {string[]} parts */
  const listed = (title, brackets, parts) =>
    title + (parts.length ? `${brackets[0]} ${parts.join(", ")} ${brackets[1]}` : brackets);
  if (Array.isArray(value)) return listed("", "[]", Array.from(value, inner));
  if (ArrayBuffer.isView(value)) {
    const items = Array.from(/** @type {Uint8Array} */ (value), inner);
    return listed(`${kind}(${items.length}) `, "[]", items);
  }
  if (value instanceof Set) return listed(`Set(${value.size}) `, "{}", Array.from(value, inner));
  if (value instanceof Map) {
    return listed(`Map(${value.size}) `, "{}", Array.from(value, (pair) => pair.map(inner).join(" => ")));
  }
  const key = (/** @type {string} */ name) => (/^[a-z_$][\w$]*$/i.test(name) ? name : quoted(name));
  const fields = Object.entries(value).map(([name, part]) => `${key(name)}: ${inner(part)}`);
  return listed(kind === "Object" ? "" : `${kind} `, "{}", fields);
}

/** @param {unknown} value */
const inspect = (value) => shown(value, []);
/** @param {unknown} value */
const plain = (value) => (typeof value === "string" ? value : inspect(value));

/** @type {Record<string, (value: any) => string>} */
const CONVERSIONS = {
  s: plain,
  d: (value) => inspect(typeof value === "bigint" ? value : Number(value)),
  i: (value) => inspect(typeof value === "bigint" ? value : parseInt(value)),
  f: (value) => inspect(parseFloat(value)),
  j: (value) => JSON.stringify(value),
  o: inspect,
  O: inspect,
};

/** @param {unknown[]} values */
function format(...values) {
  if (values.length === 1) return plain(values[0]);
  if (typeof values[0] === "string") {
    values[0] = values[0].replace(/%([sdifjoO%])/g, (whole, letter) =>
      letter === "%" ? "%" : values.length > 1 ? CONVERSIONS[letter](values.splice(1, 1)[0]) : whole,
    );
  }
  return values.map(plain).join(" ");
}

/** @param {any} left @param {any} right @returns {boolean} */
function isDeepStrictEqual(left, right) {
  if (Object(left) !== left || Object(right) !== right) return Object.is(left, right);
  if (Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
  if (left instanceof Set) return left.size === right.size && [...left].every((item) => right.has(item));
  if (left instanceof Map) {
    return left.size === right.size && [...left].every(([key, item]) => right.has(key) && isDeepStrictEqual(item, right.get(key)));
  }
  const keys = Object.keys(left);
  const isSame = (/** @type {string} */ key) => key in right && isDeepStrictEqual(left[key], right[key]);
  return keys.length === Object.keys(right).length && keys.every(isSame) && String(left) === String(right);
}

module.exports = { format, inspect, isDeepStrictEqual };
