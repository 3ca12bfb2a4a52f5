// What a program can wait for: timers, and its input.
const host = require("./host");

/** @typedef {{due: number, period?: number, call: () => void, unref: () => Timer}} Timer */

/** By when they are due. @type {Timer[]} */
const waiting = [];
/** Each reads a piece of a file, and says whether it had one to read. @type {Set<() => boolean>} */
const readers = new Set();

/** @param {Timer} timer */
function add(timer) {
  waiting.splice(waiting.findLastIndex((other) => other.due <= timer.due) + 1, 0, timer);
  return timer;
}

/** @param {Timer} timer */
function remove(timer) {
  if (waiting.includes(timer)) waiting.splice(waiting.indexOf(timer), 1);
  return timer;
}

/** @param {boolean} repeats */
const starter = (repeats) =>
  /** @param {(...args: unknown[]) => void} callback @param {unknown[]} args */
  (callback, milliseconds = 0, ...args) => {
    const delay = (Number(milliseconds) || 0) * 1e6;
    /** @type {Timer} */
    const timer = { due: host.now() + delay, call: () => callback(...args), unref: () => remove(timer) };
    return add(repeats ? Object.assign(timer, { period: delay }) : timer);
  };

/** Does one thing, and says whether there was any. Input comes first, since it is always ready. */
function step() {
  for (const reader of readers) if (reader()) return true;
  const timer = waiting.shift();
  if (!timer) return false;
  const left = timer.due - host.now();
  if (left > 0) host.sleep(left);
  if (timer.period !== undefined) add(Object.assign(timer, { due: host.now() + timer.period }));
  timer.call();
  return true;
}

const timers = {
  setTimeout: starter(false),
  setInterval: starter(true),
  /** @param {(...args: unknown[]) => void} callback @param {unknown[]} args */
  setImmediate: (callback, ...args) => starter(false)(callback, 0, ...args),
  clearTimeout: remove,
  clearInterval: remove,
  clearImmediate: remove,
};

module.exports = { readers, step, timers };
