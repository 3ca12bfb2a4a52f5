// Node's `Buffer`, and the text coders. Text is UTF-8, Latin-1, hexadecimal or base64.
const host = require("./host");
const { bytesOf, inspect } = require("./inspect");

/** @param {Uint8Array} bytes */
const latin1 = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

/** @param {string} text @param {string} [encoding] */
function encode(text, encoding) {
  if (encoding === "hex") return (text.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
  if (encoding === "base64") return Reflect.get(Uint8Array, "fromBase64")(text);
  if (encoding === "latin1" || encoding === "binary") return Array.from(text, (letter) => letter.charCodeAt(0));
  return host.encode(text);
}

class Buffer extends Uint8Array {
  /** @param {any} source @param {any} [encoding] @param {any} [length] @returns {any} */
  static from(source, encoding, length) {
    return typeof source === "string" ? new Buffer(encode(source, encoding)) : new Buffer(source, encoding, length);
  }

  /** @param {Uint8Array[]} pieces */
  static concat(pieces) {
    const whole = new Buffer(pieces.reduce((size, piece) => size + piece.length, 0));
    pieces.reduce((offset, piece) => (whole.set(piece, offset), offset + piece.length), 0);
    return whole;
  }

  static alloc = (/** @type {number} */ size, fill = 0) => new Buffer(size).fill(fill);
  static allocUnsafe = (/** @type {number} */ size) => new Buffer(size);
  static byteLength = (/** @type {string} */ text) => Buffer.from(text).length;
  static isBuffer = (/** @type {unknown} */ value) => value instanceof Buffer;

  toString(encoding = "utf8", start = 0, end = this.length) {
    const bytes = this.subarray(start, end);
    if (encoding === "hex") return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    if (encoding === "base64") return String(Reflect.get(bytes, "toBase64").call(bytes));
    return encoding === "latin1" || encoding === "binary" ? latin1(bytes) : host.decode(bytes);
  }

  [inspect.custom]() {
    return `<Buffer ${bytesOf(this, 50)}>`;
  }

  slice(start = 0, end = this.length) {
    return this.subarray(start, end);
  }

  /** @param {string} text */
  write(text, offset = 0) {
    return Buffer.from(text).copy(this, offset);
  }

  /** @param {Uint8Array} target */
  copy(target, offset = 0, start = 0, end = this.length) {
    const bytes = this.subarray(start, Math.min(end, start + target.length - offset));
    target.set(bytes, offset);
    return bytes.length;
  }
}

class TextEncoder {
  encode(text = "") {
    return new Uint8Array(host.encode(text));
  }
}

class TextDecoder {
  /** @param {ArrayBuffer | Uint8Array} bytes */
  decode(bytes) {
    return host.decode(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes));
  }
}

module.exports = { Buffer, TextDecoder, TextEncoder };
