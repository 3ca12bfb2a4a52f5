// `require` and `import`, for the program's own files and for the part of Node's library that there is.
const host = require("./host");
const fs = require("./fs");
const console = require("./console");
const { placeInSource } = require("./places");
const { process } = require("./process");
const readline = require("./readline");

const SOURCES = "/dev/module/source/";
const LOADER = Symbol.for("fuelgauge.require");

/** @type {Record<string, object>} */
const builtIn = {
  assert: require("./assert"),
  "assert/strict": require("./assert").strict,
  buffer: require("./buffer"),
  console,
  events: require("./events"),
  fs,
  fuelgauge: { begin: host.begin, end: host.end },
  os: { EOL: "\n" },
  path: { join: (/** @type {string[]} */ ...parts) => normal(parts.join("/")), sep: "/" },
  perf_hooks: { performance: { now: () => host.now() / 1e6 } },
  process,
  readline,
  "readline/promises": readline,
  timers: require("./loop").timers,
  util: require("./util").util,
};
/** @type {Map<string, {exports: any}>} */
const loaded = new Map();

/** @param {string} path */
function normal(path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/");
}

/** @param {string} name */
const sourceOf = (name) => String(fs.readFileSync(SOURCES + name)).replace(/^#!.*/, "");

/** @param {string} name @param {boolean} onlyChecks */
function wrapped(name, onlyChecks) {
  const source = `(function (exports, require, module, __filename, __dirname) {${sourceOf(name)}\n})`;
  return host.evaluate(source, name, false, onlyChecks);
}

/** As in Node, a file is an ES module if it is named so, or if it is no valid script and looks like one. @param {string} name */
function isEsModule(name) {
  if (!/\.[jt]s$/.test(name) || !/^\s*(import|export)\b|\bawait\b/m.test(sourceOf(name))) return /\.m[jt]s$/.test(name);
  try {
    return wrapped(name, true) ?? false;
  } catch {
    return true;
  }
}

/** @param {string} name */
const isTypeScript = (name) => /\.[cm]?ts$/.test(name);

/** TypeScript names its own files as the JavaScript that they become, or without an extension.
 * @param {string} path @param {string} wanted */
function find(path, wanted) {
  const completed = [".js", ".json", "/index.js", ".ts", "/index.ts", ""].map((ending) => path + ending);
  const names = [...completed, path.replace(/js$/, "ts")].map(normal);
  const found = names.find((name) => fs.existsSync(SOURCES + name));
  if (found) return found;
  throw Object.assign(new Error(`Cannot find module '${wanted}'`), { code: "MODULE_NOT_FOUND" });
}

/** @param {string} folder */
function requireIn(folder) {
  /** @param {string} wanted */
  const require = (wanted) =>
    builtIn[wanted.replace(/^node:/, "")] ??
    load(find(wanted.startsWith(".") ? `./${folder}/${wanted}` : `node_modules/${wanted}`, wanted));
  return Object.assign(require, { main: loaded.values().next().value });
}

/** @param {string} name @returns {any} */
function load(name) {
  const module = loaded.get(name) ?? { exports: {} };
  if (loaded.has(name)) return module.exports;
  loaded.set(name, module);
  if (name.endsWith(".json")) return (module.exports = JSON.parse(sourceOf(name)));
  const folder = normal(`${name}/..`);
  wrapped(name, false).call(module.exports, module.exports, requireIn(folder), module, name, folder || ".");
  return module.exports;
}

/** The one name of what `importer` imports as `wanted`. @param {string} importer @param {string} wanted */
function resolveImport(importer, wanted) {
  if (builtIn[wanted.replace(/^node:/, "")]) return wanted;
  return find(wanted.startsWith(".") ? `./${importer}/../${wanted}` : `node_modules/${wanted}`, wanted);
}

/** The source of an ES module, or of one that passes on what a CommonJS module exports. @param {string} wanted */
function importSource(wanted) {
  const known = builtIn[wanted.replace(/^node:/, "")];
  if (!known && isEsModule(wanted)) return sourceOf(wanted);
  const exports = known ?? load(wanted);
  Object.assign(globalThis, { [LOADER]: { ...Reflect.get(globalThis, LOADER), [wanted]: exports } });
  const names = Object.keys(Object(exports)).filter((key) => /^[a-z_$][\w$]*$/i.test(key) && key !== "default");
  const whole = `const whole = globalThis[Symbol.for("fuelgauge.require")][${JSON.stringify(wanted)}];`;
  const parts = names.map((key) => `const _${key} = whole.${key}; export { _${key} as ${key} };`);
  return `${whole} export default whole; ${parts.join(" ")}`;
}

/** @param {string} entry */
function runMain(entry) {
  if (!isEsModule(entry)) return void load(entry);
  // TypeScript's compiler usually turns `import` into `require`, so programs mix the two.
  if (isTypeScript(entry)) {
    const module = { exports: {} };
    Object.assign(globalThis, { module, require: Object.assign(requireIn(normal(`${entry}/..`)), { main: module }) });
  }
  host.evaluate(sourceOf(entry), entry, true, false);
}

/** Reports the syntax errors of these files as compilers do. @param {string[]} names */
function check(names) {
  return names.every((name) => {
    try {
      if (isEsModule(name)) host.evaluate(sourceOf(name), name, true, true);
      else wrapped(name, true);
    } catch (error) {
      // An import that fails is the business of the run.
      if (!(error instanceof SyntaxError)) return true;
      const [, found = 1, column = 1] = /:(\d+):(\d+)/.exec(error.stack ?? "") ?? [];
      const [line] = placeInSource(name, Math.min(Number(found), sourceOf(name).split("\n").length), Number(column));
      console.log(`${name}:${line}: error: ${error}`);
      return false;
    }
    return true;
  });
}

module.exports = { check, importSource, isTypeScript, resolveImport, runMain };
