// `structuredClone`. Its option `transfer` is not offered.
const host = require("./host");

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** @param {unknown} value @returns {never} */
function refuse(value) {
  const shown = typeof value === "object" ? `#<${host.kindOf(value)}>` : String(value);
  throw new DOMException(`${shown} could not be cloned.`, "DataCloneError");
}

/** A copy that does not yet hold the copies of other objects. @param {any} value @param {string} kind @param {(part: any) => any} copy */
function shell(value, kind, copy) {
  if (ArrayBuffer.isView(value)) {
    return new (Reflect.get(globalThis, kind))(copy(value.buffer), value.byteOffset, Reflect.get(value, "length") ?? value.byteLength);
  }
  switch (kind) {
    case "Object":
    case "Arguments":
      return {};
    case "Array":
      return new Array(value.length);
    case "Map":
      return new Map();
    case "Set":
      return new Set();
    case "Date":
      return new Date(value.getTime());
    case "RegExp":
      return new RegExp(value.source, value.flags);
    case "ArrayBuffer":
      return value.slice();
    case "Number":
    case "String":
    case "Boolean":
    case "BigInt":
      return Object(value.valueOf());
    case "Error": {
      const error = new (ERRORS.find(({ name }) => name === value.name) ?? Error)(value.message);
      return Object.defineProperty(error, "stack", { value: value.stack, writable: true, configurable: true });
    }
    default:
      return refuse(value);
  }
}

/** @param {unknown} original @param {{transfer?: unknown[]}} [options] */
function structuredClone(original, options) {
  if (options?.transfer?.length) throw new TypeError("structuredClone cannot transfer in this sandbox");
  const copies = new Map();

  /** @param {any} value */
  function copy(value) {
    if (typeof value === "symbol" || typeof value === "function") refuse(value);
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    if (host.proxyTarget(value) !== value) refuse(value);
    const kind = host.kindOf(value);
    const result = shell(value, kind, copy);
    copies.set(value, result);
    if (kind === "Map") for (const [key, item] of value) result.set(copy(key), copy(item));
    else if (kind === "Set") for (const item of value) result.add(copy(item));
    else if (kind === "Error" && Object.hasOwn(value, "cause")) Object.defineProperty(result, "cause", { value: copy(value.cause) });
    else if (["Object", "Arguments", "Array"].includes(kind)) for (const key of Object.keys(value)) result[key] = copy(value[key]);
    return result;
  }

  return copy(original);
}

module.exports = { structuredClone };
