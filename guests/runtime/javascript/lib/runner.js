// Sets up the globals, and runs the attached program until it has nothing left to wait for.
const host = require("./host");
const { Buffer, TextDecoder, TextEncoder } = require("./buffer");
const { structuredClone } = require("./clone");
const console = require("./console");
const fs = require("./fs");
const { inspect } = require("./inspect");
const loop = require("./loop");
const modules = require("./modules");
const { translateStacks } = require("./places");
const { process, settle } = require("./process");
const { nextLine } = require("./readline");
require("./intl/index");

/** @type {Map<Promise<unknown>, unknown>} */
const rejections = new Map();

Math.random = host.random;
Object.assign(globalThis, loop.timers, { Buffer, TextDecoder, TextEncoder, console, process, structuredClone, global: globalThis });
// As in SpiderMonkey's and V8's shells, which some judges use.
Object.assign(globalThis, { print: console.log, readline: nextLine, performance: { now: () => host.now() / 1e6 } });

/** @param {string[]} args @param {string[]} variables */
function run(args, variables) {
  for (const variable of variables) {
    const [name, ...value] = variable.split("=");
    process.env[name] = value.join("=");
  }
  try {
    if (!fs.existsSync("/dev/module/entry")) host.exit(modules.check(JSON.parse(args[0])) ? 0 : 65);
    const entry = String(fs.readFileSync("/dev/module/entry"));
    process.argv.push(entry, ...args);
    if (modules.isTypeScript(entry)) translateStacks();
    modules.runMain(entry);
    do {
      settle();
      for (const reason of rejections.values()) throw reason;
    } while (loop.step());
    process.emit("beforeExit", 0);
  } catch (error) {
    console.error(`Uncaught ${inspect(error)}`);
    process.exitCode = 1;
  }
  process.exit();
}

/** @param {Promise<unknown>} promise @param {unknown} reason @param {boolean} isHandled */
function noteRejection(promise, reason, isHandled) {
  if (isHandled) rejections.delete(promise);
  else rejections.set(promise, reason);
}

module.exports = { run, noteRejection, importSource: modules.importSource, resolveImport: modules.resolveImport };
