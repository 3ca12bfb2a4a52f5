// Streams over a file descriptor.
const host = require("./host");
const { Buffer } = require("./buffer");
const EventEmitter = require("./events");
const loop = require("./loop");

const CHUNK = 1 << 16;

/** Where the last character begins, if it is cut short. @param {Uint8Array} bytes */
function wholeCharacters(bytes) {
  const start = bytes.findLastIndex((byte) => byte >> 6 !== 2);
  const length = Math.clz32(~bytes[start] << 24);
  return start >= 0 && start + length > bytes.length ? start : bytes.length;
}

class Readable extends EventEmitter {
  /** @type {string | undefined} */
  #encoding;
  #unfinished = new Uint8Array();
  #hasEnded = false;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.fd = fd;
  }

  /** @param {string} event @param {(...args: any[]) => unknown} listener */
  on(event, listener) {
    if (event === "data" || event === "readable") this.resume();
    return super.on(event, listener);
  }

  /** @param {string} encoding */
  setEncoding(encoding) {
    this.#encoding = encoding;
    return this;
  }

  resume() {
    loop.readers.add(this.#deliver);
    return this;
  }

  pause() {
    loop.readers.delete(this.#deliver);
    return this;
  }

  destroy() {
    return this.pause();
  }

  /** The next piece, or null at the end. */
  read() {
    const room = new Buffer(CHUNK);
    room.set(this.#unfinished);
    const count = this.#hasEnded ? 0 : Math.max(host.read(this.fd, room.subarray(this.#unfinished.length)), 0);
    const bytes = room.subarray(0, this.#unfinished.length + count);
    const end = this.#encoding && count ? wholeCharacters(bytes) : bytes.length;
    [this.#unfinished, this.#hasEnded] = [bytes.subarray(end), count === 0];
    if (bytes.length === 0) return null;
    return this.#encoding ? room.toString(this.#encoding, 0, end) : bytes;
  }

  #deliver = () => {
    const piece = this.emit("readable") ? null : this.read();
    if (piece !== null) this.emit("data", piece);
    if (this.#hasEnded) {
      this.pause().emit("end");
      this.emit("close");
    }
    return true;
  };

  [Symbol.asyncIterator]() {
    return EventEmitter.iterate(this, "data", "end");
  }
}

class Writable extends EventEmitter {
  /** @param {number} fd */
  constructor(fd) {
    super();
    this.fd = fd;
  }

  /** @param {string | Uint8Array} content @param {unknown[]} rest */
  write(content, ...rest) {
    host.write(this.fd, content);
    const callback = rest.at(-1);
    if (typeof callback === "function") Promise.resolve().then(() => callback());
    return true;
  }

  /** @param {string | Uint8Array} content */
  end(content = "") {
    this.write(content);
  }
}

module.exports = { CHUNK, Readable, Writable };
