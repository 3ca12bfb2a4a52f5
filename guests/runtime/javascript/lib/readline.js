// Node's `readline` and `readline/promises`, for input that is no terminal.
const EventEmitter = require("./events");
const { process } = require("./process");

/** @typedef {InstanceType<typeof import("./streams").Readable>} Readable */
/** @typedef {InstanceType<typeof import("./streams").Writable>} Writable */

class Interface extends EventEmitter {
  #rest = "";
  #isClosed = false;
  /** @type {((line: string) => void)[]} */
  #askers = [];

  /** @param {Readable} input @param {Writable} [output] */
  constructor(input, output) {
    super();
    this.input = input.setEncoding("utf8");
    this.output = output;
    input.on("data", (text) => {
      if (!text.includes("\n")) return void (this.#rest += text);
      const lines = (this.#rest + text).split("\n");
      this.#rest = lines.pop() ?? "";
      for (const line of lines) this.#deliver(line);
    });
    input.on("end", () => {
      if (this.#rest) this.#deliver(this.#rest);
      this.close();
    });
  }

  /** @param {string} line */
  #deliver(line) {
    if (line.endsWith("\r")) line = line.slice(0, -1);
    if (this.#askers.length) this.#askers.shift()?.(line);
    else this.emit("line", line);
  }

  /** @param {string} prompt @param {(line: string) => void} [callback] */
  question(prompt, callback) {
    this.output?.write(prompt);
    return callback ? void this.#askers.push(callback) : new Promise((resolve) => this.#askers.push(resolve));
  }

  close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.pause().emit("close");
  }

  pause() {
    this.input.pause();
    return this;
  }

  resume() {
    this.input.resume();
    return this;
  }

  [Symbol.asyncIterator]() {
    return EventEmitter.iterate(this, "line", "close");
  }
}

/** @param {any} input @param {Writable} [output] */
const createInterface = (input, output) => new Interface(input.input ?? input, input.output ?? output);

let [unread, offset] = ["", 0];

/** The next line of standard input, without waiting for an event. */
function nextLine() {
  let end;
  while ((end = unread.indexOf("\n", offset)) < 0) {
    const piece = process.stdin.setEncoding("utf8").read();
    if (piece === null && offset >= unread.length) return null;
    [unread, offset] = [unread.slice(offset) + (piece ?? "\n"), 0];
  }
  const line = unread.slice(offset, end);
  offset = end + 1;
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}

module.exports = { createInterface, nextLine };
