// Node's `process` and `console`.
const host = require("./host");
const EventEmitter = require("./events");
const { Readable, Writable } = require("./streams");
const { format } = require("./util");

/** @param {[number, number]} since */
function hrtime([seconds, nanoseconds] = [0, 0]) {
  const time = host.now() - seconds * 1e9 - nanoseconds;
  return [Math.floor(time / 1e9), time % 1e9];
}
hrtime.bigint = () => BigInt(host.now());

class Process extends EventEmitter {
  stdin = new Readable(0);
  stdout = new Writable(1);
  stderr = new Writable(2);
  argv = ["node"];
  /** @type {Record<string, string>} */
  env = {};
  exitCode = 0;
  platform = "linux";
  hrtime = hrtime;
  cwd = () => "/";
  uptime = () => host.now() / 1e9;
  openStdin = () => this.stdin.resume();
  memoryUsage = () => ({ rss: host.heapSize(), heapTotal: host.heapSize(), heapUsed: host.heapSize() });

  /** @param {(...args: unknown[]) => void} callback @param {unknown[]} args */
  nextTick = (callback, ...args) => void Promise.resolve().then(() => callback(...args));

  exit = (status = this.exitCode) => {
    const listeners = this.listeners("exit");
    this.removeAllListeners("exit");
    this.exitCode = status;
    for (const listener of listeners) listener(status);
    host.exit(this.exitCode);
  };
}

/** @param {number} file */
const printer = (file) => (/** @type {unknown[]} */ ...values) => void host.write(file, format(...values) + "\n");
const [log, error] = [printer(1), printer(2)];
/** @type {Map<string, number>} */
const stopwatches = new Map();

const console = {
  log,
  info: log,
  debug: log,
  error,
  warn: error,
  trace: error,
  /** @param {unknown} condition @param {unknown[]} values */
  assert: (condition, ...values) => void (condition || error("Assertion failed", ...values)),
  time: (name = "default") => void stopwatches.set(name, host.now()),
  timeEnd: (name = "default") => log(`${name}: ${((host.now() - (stopwatches.get(name) ?? 0)) / 1e6).toFixed(3)}ms`),
};

module.exports = { console, process: new Process() };
