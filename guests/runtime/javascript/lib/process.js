// Node's `process`.
const host = require("./host");
const EventEmitter = require("./events");
const { Readable, Writable } = require("./streams");

/** @type {(() => void)[]} */
const ticks = [];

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
  nextTick = (callback, ...args) => void ticks.push(() => callback(...args));

  exit = (status = this.exitCode) => {
    const listeners = this.listeners("exit");
    this.removeAllListeners("exit");
    this.exitCode = status;
    for (const listener of listeners) listener(status);
    host.exit(this.exitCode);
  };
}

/** Runs what `nextTick` has put off and the jobs of promises, in Node's order, until neither is left. */
function settle() {
  do {
    while (ticks.length) for (const tick of ticks.splice(0)) tick();
    host.runJobs();
  } while (ticks.length);
}

module.exports = { process: new Process(), settle };
