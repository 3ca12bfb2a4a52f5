// Node's `util.inspect`, which is how `console.log` shows a value. Colours and hidden properties are not offered.
const host = require("./host");
const { enclosed, inRows } = require("./layout");

const CUSTOM = Symbol.for("nodejs.util.inspect.custom");
const DEFAULTS = {
  /** @type {number | null} */ depth: 2,
  /** @type {number | null} */ maxArrayLength: 100,
  /** @type {number | null} */ maxStringLength: 10000,
  /** @type {number | boolean} */ compact: 3,
  breakLength: 80,
  sorted: false,
};
/** @type {Record<string, string>} */
const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\", "'": "\\'" };
const BOXES = ["Number", "String", "Boolean", "Symbol", "BigInt"];

/** What stands around an object's properties, and what comes before them.
 * @typedef {{title: string, isList?: boolean, needsBraces?: boolean, keys?: PropertyKey[], items?: () => string[]}} Outline */

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
function quoted(text) {
  const isFree = (/** @type {string} */ mark) => !text.includes(mark) && !(mark === "`" && text.includes("${"));
  const quote = ["'", '"', "`"].find(isFree) ?? "'";
  const escaped = text.replace(/[\p{Cc}\p{Cs}\\']/gu, (letter) => {
    if (letter === "'" && quote !== "'") return letter;
    const code = letter.charCodeAt(0).toString(16).toUpperCase();
    return ESCAPES[letter] ?? (code.length > 2 ? `\\u${code.toLowerCase()}` : `\\x${code.padStart(2, "0")}`);
  });
  return quote + escaped + quote;
}

/** Any primitive but a string. @param {unknown} value */
const plain = (value) => (typeof value === "bigint" ? `${value}n` : Object.is(value, -0) ? "-0" : String(value));

/** The name of the nearest class that an object belongs to, or null if it has no prototype. @param {any} value @returns {string | null} */
function className(value) {
  for (let holder = value; holder !== null; holder = Object.getPrototypeOf(holder)) {
    const made = Object.getOwnPropertyDescriptor(holder, "constructor")?.value;
    if (typeof made === "function" && made.name && Object.prototype.isPrototypeOf.call(made.prototype ?? {}, value)) {
      return String(made.name);
    }
  }
  const parent = Object.getPrototypeOf(value);
  return parent && `Object <${inspect(parent, { depth: -1 })}>`;
}

/** As in `Stack(2) [Tag]`. @param {any} value @param {string | null} name @param {string} kind */
function titleOf(value, name, kind, size = "") {
  const tag = value[Symbol.toStringTag];
  const showsTag = typeof tag === "string" && tag !== "" && tag !== (name ?? kind) && !Object.prototype.propertyIsEnumerable.call(value, Symbol.toStringTag);
  return (name === null ? `[${kind}${size}: null prototype]` : name + size) + (showsTag ? ` [${tag}]` : "");
}

/** @param {Function} value @param {string | null} name */
function functionTitle(value, name) {
  if (!/^class\b[^(]/.test(Function.prototype.toString.call(value))) {
    return `[${name ?? "Function"}${value.name ? `: ${value.name}` : " (anonymous)"}]`;
  }
  const parent = Object.getPrototypeOf(value)?.name;
  return `[class ${(Object.hasOwn(value, "name") && value.name) || "(anonymous)"}${parent ? ` extends ${parent}` : ""}]`;
}

/** @param {Error} error @param {string | null} name */
function errorTitle(error, name) {
  const own = String(error.name);
  const kind = name?.endsWith("Error") && !own.includes(name) ? (name.includes(own) ? name : `${name} [${own}]`) : own;
  const heading = error.message ? `${kind}: ${error.message}` : kind;
  const stack = String(error.stack ?? "").trimEnd();
  // QuickJS's stack has only the frames, and one that a program has set has its own heading.
  const whole = !stack ? heading : stack.startsWith("    at ") ? `${heading}\n${stack}` : stack;
  return whole.includes("\n    at ") ? whole : `[${whole}]`;
}

class Inspection {
  indent = 0;
  /** The objects that are being shown, from the outermost in. @type {object[]} */
  #open = [];
  /** Those that were met inside themselves. @type {object[]} */
  #circular = [];
  /** The level of the object that was last opened. */
  #latestLevel = 0;

  /** @param {typeof DEFAULTS} options */
  constructor(options) {
    this.options = options;
    this.depth = options.depth ?? Infinity;
    this.mostItems = Math.max(options.maxArrayLength ?? Infinity, 0);
    this.breakLength = options.breakLength;
    this.compact = options.compact;
  }

  /** @param {any} value @returns {string} */
  show(value) {
    if (typeof value === "string") return this.#string(value);
    if (Object(value) !== value) return plain(value);
    const target = host.proxyTarget(value);
    if (typeof target[CUSTOM] === "function" && target[CUSTOM] !== inspect && target.constructor?.prototype !== target) {
      const depth = this.depth - this.#open.length;
      const own = target[CUSTOM].call(value, depth, { ...this.options, depth, stylize: String }, inspect);
      if (own !== value) return typeof own === "object" ? this.show(own) : this.#indented(String(own));
    }
    if (!this.#open.includes(target)) return this.#object(target);
    if (!this.#circular.includes(target)) this.#circular.push(target);
    return `[Circular *${this.#circular.indexOf(target) + 1}]`;
  }

  /** @param {string} text */
  #indented(text) {
    return text.replaceAll("\n", "\n" + " ".repeat(this.indent));
  }

  /** @param {unknown} value */
  #inner(value) {
    this.indent += 2;
    const text = this.show(value);
    this.indent -= 2;
    return text;
  }

  /** @param {string} whole */
  #string(whole) {
    const text = whole.slice(0, this.options.maxStringLength ?? Infinity);
    const rest = whole.length > text.length ? `... ${counted(whole.length - text.length, "more character")}` : "";
    const isLong = this.compact !== true && text.length > Math.max(16, this.breakLength - this.indent - 4);
    return (isLong ? text.split(/(?<=\n)/).map(quoted).join(this.#indented(" +\n  ")) : quoted(text)) + rest;
  }

  /** @param {any} value */
  #object(value) {
    const name = className(value);
    const kind = host.kindOf(value);
    const outline = this.#outline(value, name, kind);
    const keys = outline.keys ?? enumerableKeys(value);
    const { title, isList, items } = outline;
    const opening = (title && `${title} `) + (isList ? "[" : "{");
    const closing = isList ? "]" : "}";
    if (!items && !keys.length) return outline.needsBraces === false ? title : opening + closing;
    const level = this.#open.length;
    if (level > this.depth) return name === null ? titleOf(value, name, kind) : `[${titleOf(value, name, kind)}]`;
    this.#open.push(value);
    this.#latestLevel = level;
    const properties = () => keys.map((key) => `${keyName(value, key)}: ${this.#property(value, key)}`);
    const parts = (items?.() ?? []).concat(this.options.sorted ? properties().sort() : properties());
    this.#open.pop();
    const isNumber = (/** @type {unknown} */ _, /** @type {number} */ index) => ["number", "bigint"].includes(typeof value[index]);
    const isGrouped = isList && parts.length > 6 && typeof this.compact === "number" && this.compact > 0;
    const rows = isGrouped ? inRows(parts, parts.length > this.mostItems, parts.every(isNumber), this) : parts;
    const isShallow = this.compact === true || this.#latestLevel - level < Number(this.compact);
    const mark = this.#circular.includes(value) ? `<ref *${this.#circular.indexOf(value) + 1}> ` : "";
    return enclosed(mark + opening, rows, closing, isShallow && rows.length === parts.length, this);
  }

  /** @param {any} value @param {string | null} name @param {string} kind @returns {Outline} */
  #outline(value, name, kind) {
    const title = (size = "") => titleOf(value, name, kind, size);
    if (kind === "Array" || kind === "Arguments" || (ArrayBuffer.isView(value) && kind !== "DataView")) {
      const sized = kind === "Arguments" ? "[Arguments]" : title(`(${value.length})`);
      const items = value.length ? () => this.#elements(value) : undefined;
      return { title: sized === `Array(${value.length})` ? "" : sized, isList: true, keys: namedKeys(value), items };
    }
    if (typeof value === "function") return { title: functionTitle(value, name), needsBraces: false };
    if (value instanceof Error) {
      const text = errorTitle(value, name);
      const isTold = (/** @type {any} */ key) => ["name", "message", "stack"].includes(key) && text.includes(Reflect.get(value, key));
      const keys = new Set([...enumerableKeys(value), ...["cause", "errors"].filter((key) => Object.hasOwn(value, key))]);
      return { title: this.#indented(text), needsBraces: false, keys: [...keys].filter((key) => !isTold(key)) };
    }
    if (BOXES.includes(kind)) return { title: `[${kind}: ${this.show(value.valueOf())}]`, needsBraces: false, keys: namedKeys(value) };
    const ofSubclass = (/** @type {string} */ text) => ({ title: name === kind ? text : `${title()} ${text}`, needsBraces: false });
    switch (kind) {
      case "Date":
        return ofSubclass(isNaN(value.getTime()) ? "Invalid Date" : value.toISOString());
      case "RegExp":
        return ofSubclass(RegExp.prototype.toString.call(value));
      case "Set":
      case "Map": {
        /** @type {(item: any) => string} */
        const show = kind === "Set" ? (item) => this.#inner(item) : ([key, item]) => `${this.#inner(key)} => ${this.#inner(item)}`;
        return { title: title(`(${value.size})`), items: value.size ? () => this.#some([...value], show) : undefined };
      }
      case "WeakSet":
      case "WeakMap":
        return { title: title(), items: () => ["<items unknown>"] };
      case "Map Iterator":
      case "Set Iterator":
        return this.#iterator(value, kind.slice(0, 3));
      case "Promise": {
        const [state, result] = host.promiseState(value);
        return { title: title(), items: () => [state === 0 ? "<pending>" : (state === 2 ? "<rejected> " : "") + this.#inner(result)] };
      }
      case "ArrayBuffer":
        return { title: title(), items: () => [`[Uint8Contents]: <${bytesOf(new Uint8Array(value), this.mostItems)}>`, `byteLength: ${value.byteLength}`] };
      default:
        return { title: title() === "Object" ? "" : title() };
    }
  }

  /** @param {object} iterator @param {string} collection @returns {Outline} */
  #iterator(iterator, collection) {
    const [gives, ...flat] = host.previewIterator(iterator);
    const pairs = Array.from({ length: flat.length / 2 }, (_, index) => [flat[2 * index], flat[2 * index + Number(collection === "Map")]]);
    const items = () => this.#some(pairs, (pair) => this.#inner(gives === 2 ? pair : pair[gives]));
    return { title: `[${collection} ${gives === 2 ? "Entries" : "Iterator"}]`, items };
  }

  /** @template T @param {T[]} all @param {(item: T) => string} show */
  #some(all, show) {
    const parts = all.slice(0, this.mostItems).map(show);
    return all.length > parts.length ? [...parts, `... ${counted(all.length - parts.length, "more item")}`] : parts;
  }

  /** @param {unknown[]} array */
  #elements(array) {
    const parts = [];
    let index = 0;
    /** @type {number[] | undefined} */
    let filled;
    while (index < array.length && parts.length < this.mostItems) {
      if (Object.hasOwn(array, index)) {
        parts.push(this.#inner(array[index++]));
        continue;
      }
      filled ??= Object.keys(array).map(Number);
      const next = filled.find((other) => other > index) ?? array.length;
      parts.push(`<${counted(next - index, "empty item")}>`);
      index = next;
    }
    return index < array.length ? [...parts, `... ${counted(array.length - index, "more item")}`] : parts;
  }

  /** @param {object} holder @param {PropertyKey} key */
  #property(holder, key) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(holder, key) ?? {};
    if (get || set) return get && set ? "[Getter/Setter]" : get ? "[Getter]" : "[Setter]";
    return this.#inner(value);
  }
}

/** @param {object} value */
const enumerableKeys = (value) => Reflect.ownKeys(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));

/** The keys that are not indices. @param {object} value */
function namedKeys(value) {
  // Listing the keys of a long array would cost far more than showing its first items.
  if (Reflect.get(value, "length") > 10000) return [];
  return enumerableKeys(value).filter((key) => typeof key === "symbol" || !/^(0|[1-9]\d*)$/.test(key));
}

/** @param {object} holder @param {PropertyKey} key */
function keyName(holder, key) {
  if (typeof key !== "string" || !Object.prototype.propertyIsEnumerable.call(holder, key)) return `[${String(key)}]`;
  return key === "__proto__" ? "['__proto__']" : /^[a-z_]\w*$/i.test(key) ? key : quoted(key);
}

/** @param {Uint8Array} bytes @param {number} most */
function bytesOf(bytes, most) {
  const shown = Array.from(bytes.subarray(0, most), (byte) => byte.toString(16).padStart(2, "0")).join(" ");
  return bytes.length > most ? `${shown} ... ${counted(bytes.length - most, "more byte")}` : shown;
}

/** @param {unknown} value @param {Partial<typeof DEFAULTS> | boolean} [options] @param {number | null} [depth] @returns {string} */
function inspect(value, options, depth) {
  if (typeof value !== "string" && Object(value) !== value) return plain(value);
  const given = typeof options === "object" ? options : depth === undefined ? {} : { depth };
  return new Inspection({ ...DEFAULTS, ...given }).show(value);
}

module.exports = { bytesOf, inspect: Object.assign(inspect, { custom: CUSTOM, defaultOptions: DEFAULTS }) };
