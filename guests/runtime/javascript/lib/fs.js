// Node's `fs`: whole files, descriptors and streams.
const host = require("./host");
const { Buffer } = require("./buffer");
const { CHUNK, Readable, Writable } = require("./streams");

/** @typedef {string | {encoding?: string}} Options */

/** By WASI's numbers. @type {Record<number, string>} */
const ERRORS = { 8: "EBADF", 31: "EISDIR", 44: "ENOENT", 54: "ENOTDIR", 69: "EROFS" };
/** @type {Record<string, number>} */
const STANDARD = { "/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2 };

/** @param {number} result @param {string} call */
function checked(result, call) {
  if (result >= 0) return result;
  const code = ERRORS[-result] ?? "EIO";
  throw Object.assign(new Error(`${code}: cannot ${call}`), { code });
}

/** @param {string} path */
const openSync = (path, flags = "r") =>
  STANDARD[path] ?? checked(host.open(path, Math.max("rwa".indexOf(flags[0]), 0)), `open '${path}'`);

/** @param {number} file */
const closeSync = (file) => void (file > 2 && checked(host.close(file), "close"));

/** @template T @param {string | number} path @param {string} flags @param {(file: number) => T} work */
function using(path, flags, work) {
  if (typeof path === "number") return work(path);
  const file = openSync(path, flags);
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}

/** @param {number} file @param {Uint8Array} room */
const readSync = (file, room, offset = 0, length = room.length - offset) =>
  checked(host.read(file, room.subarray(offset, offset + length)), "read");

/** @param {number} file @param {string | Uint8Array} content @param {number} [length] */
const writeSync = (file, content, offset = 0, length) =>
  checked(
    host.write(file, content instanceof Uint8Array ? content.subarray(offset).subarray(0, length) : String(content)),
    "write",
  );

/** @param {string | number} path @param {Options} [options] */
function readFileSync(path, options) {
  const pieces = using(path, "r", (file) => {
    const read = [];
    for (let room, count; (count = readSync(file, (room = new Uint8Array(read.length ? CHUNK : 4096)))); )
      read.push(room.subarray(0, count));
    return read;
  });
  const encoding = typeof options === "string" ? options : options?.encoding;
  return encoding ? Buffer.concat(pieces).toString(encoding) : Buffer.concat(pieces);
}

/** @param {string} flags */
const writer = (flags) => (/** @type {string | number} */ path, /** @type {string | Uint8Array} */ content) =>
  void using(path, flags, (file) => writeSync(file, content));

/** @param {string} path */
function existsSync(path) {
  const file = host.open(path, 0);
  return file >= 0 && host.close(file) === 0;
}

/** @param {string | number} path @param {any[]} rest */
function readFile(path, ...rest) {
  const callback = rest.pop();
  promises.readFile(path, rest[0]).then((content) => callback(null, content), callback);
}

const promises = {
  readFile: async (/** @type {string | number} */ path, /** @type {Options} */ options) => readFileSync(path, options),
};

module.exports = {
  appendFileSync: writer("a"),
  closeSync,
  createReadStream: (/** @type {string} */ path) => new Readable(openSync(path)),
  createWriteStream: (/** @type {string} */ path) => new Writable(openSync(path, "w")),
  existsSync,
  openSync,
  promises,
  readFile,
  readFileSync,
  readSync,
  writeFileSync: writer("w"),
  writeSync,
};
