// Node's `assert`.
const { inspect } = require("./inspect");
const { isDeepEqual } = require("./util");

/** @typedef {string | Error} Message */

class AssertionError extends Error {
  name = "AssertionError";
  code = "ERR_ASSERTION";
}

/** @param {Message} message @returns {never} */
function fail(message = "Failed") {
  throw message instanceof Error ? message : new AssertionError(message);
}

/** @param {string} sign @param {(left: any, right: any) => boolean} holds */
const comparison = (sign, holds) =>
  /** @param {unknown} left @param {unknown} right @param {Message} [message] */
  (left, right, message) => void (holds(left, right) || fail(message ?? `${inspect(left)} ${sign} ${inspect(right)}`));

/** @param {any} error @param {any} expected a class, a pattern, a function that judges, or the error's properties */
function checkThrown(error, expected) {
  if (expected === undefined || typeof expected === "string") return;
  if (expected instanceof RegExp) return void (expected.test(String(error)) || fail(`${error} does not match ${expected}`));
  if (typeof expected === "function") {
    const isClass = expected === Error || expected.prototype instanceof Error;
    return void ((isClass ? error instanceof expected : expected(error) === true) || fail(`${error} is not the expected error`));
  }
  for (const key of [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])]) {
    const isMet = expected[key] instanceof RegExp ? expected[key].test(error[key]) : isDeepEqual(error[key], expected[key], true);
    if (!isMet) fail(`The error's ${key} is ${inspect(error[key])}, not ${inspect(expected[key])}`);
  }
}

/** @param {() => unknown} work @param {unknown} expected */
function throws(work, expected) {
  try {
    work();
  } catch (error) {
    return checkThrown(error, expected);
  }
  fail("Missing expected exception.");
}

/** @param {Promise<unknown> | (() => Promise<unknown>)} work @param {unknown} expected */
const rejects = async (work, expected) =>
  (typeof work === "function" ? work() : work).then(() => fail("Missing expected rejection."), (error) => checkThrown(error, expected));

/** @param {boolean} isStrict */
function assertions(isStrict) {
  /** @param {unknown} condition @param {Message} message */
  const ok = (condition, message = "The expression evaluated to a falsy value") => void (condition || fail(message));
  /** @type {(left: unknown, right: unknown) => boolean} */
  const isEqual = isStrict ? Object.is : (left, right) => left == right || Object.is(left, right);
  return Object.assign(ok, {
    AssertionError,
    ok,
    fail,
    throws,
    rejects,
    doesNotThrow: (/** @type {() => unknown} */ work) => void work(),
    match: comparison("matches", (text, pattern) => pattern.test(text)),
    equal: comparison("==", isEqual),
    notEqual: comparison("!=", (left, right) => !isEqual(left, right)),
    strictEqual: comparison("===", Object.is),
    notStrictEqual: comparison("!==", (left, right) => !Object.is(left, right)),
    deepEqual: comparison("deepEqual", (left, right) => isDeepEqual(left, right, isStrict)),
    notDeepEqual: comparison("notDeepEqual", (left, right) => !isDeepEqual(left, right, isStrict)),
    deepStrictEqual: comparison("deepStrictEqual", (left, right) => isDeepEqual(left, right, true)),
    notDeepStrictEqual: comparison("notDeepStrictEqual", (left, right) => !isDeepEqual(left, right, true)),
  });
}

module.exports = Object.assign(assertions(false), { strict: assertions(true) });
