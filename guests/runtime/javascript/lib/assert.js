// Node's `assert`.
const { inspect, isDeepStrictEqual } = require("./util");

/** @param {unknown} condition */
function assert(condition, message = "The expression evaluated to a falsy value") {
  if (!condition) throw Object.assign(new Error(message), { name: "AssertionError" });
}

/** @param {string} sign @param {(left: unknown, right: unknown) => boolean} holds */
const comparison = (sign, holds) =>
  /** @param {unknown} left @param {unknown} right @param {string} [message] */
  (left, right, message) => void (holds(left, right) || assert(false, message ?? `${inspect(left)} ${sign} ${inspect(right)}`));

module.exports = Object.assign(assert, {
  ok: assert,
  equal: comparison("==", (left, right) => left == right),
  notEqual: comparison("!=", (left, right) => left != right),
  strictEqual: comparison("===", Object.is),
  notStrictEqual: comparison("!==", (left, right) => !Object.is(left, right)),
  deepEqual: comparison("deepEqual", isDeepStrictEqual),
  deepStrictEqual: comparison("deepStrictEqual", isDeepStrictEqual),
});
