// `require` and `import`, for the program's own files and for the part of Node's library that there is.
const host = require("./host");
const fs = require("./fs");
const { console, process } = require("./process");
const readline = require("./readline");

const SOURCES = "/dev/module/source/";
const LOADER = Symbol.for("fuelgauge.require");

/** @type {Record<string, object>} */
const builtIn = {
  assert: require("./assert"),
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
  util: require("./util"),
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
  if (!name.endsWith(".js") || !/^\s*(import|export)\b|\bawait\b/m.test(sourceOf(name))) return name.endsWith(".mjs");
  try {
    return wrapped(name, true) ?? false;
  } catch {
    return true;
  }
}

/** @param {string} path @param {string} wanted */
function find(path, wanted) {
  const names = [`${path}.js`, `${path}.json`, `${path}/index.js`, path].map(normal);
  const found = names.find((name) => fs.existsSync(SOURCES + name));
  if (found) return found;
  throw Object.assign(new Error(`Cannot find module '${wanted}'`), { code: "MODULE_NOT_FOUND" });
}

/** @param {string} name */
function load(name) {
  const module = loaded.get(name) ?? { exports: {} };
  if (loaded.has(name)) return module.exports;
  loaded.set(name, module);
  if (name.endsWith(".json")) return (module.exports = JSON.parse(sourceOf(name)));
  const folder = normal(`${name}/..`);
  /** @param {string} wanted */
  const require = (wanted) =>
    builtIn[wanted.replace(/^node:/, "")] ??
    load(find(wanted.startsWith(".") ? `./${folder}/${wanted}` : `node_modules/${wanted}`, wanted));
  require.main = loaded.values().next().value;
  wrapped(name, false).call(module.exports, module.exports, require, module, name, folder || ".");
  return module.exports;
}

/** The source of an ES module, or of one that passes on what a CommonJS module exports. @param {string} wanted */
function importSource(wanted) {
  const known = builtIn[wanted.replace(/^node:/, "")];
  const name = known ? "" : find(wanted, wanted);
  if (!known && isEsModule(name)) return sourceOf(name);
  const exports = known ?? load(name);
  Object.assign(globalThis, { [LOADER]: { ...Reflect.get(globalThis, LOADER), [wanted]: exports } });
  const names = Object.keys(Object(exports)).filter((key) => /^[a-z_$][\w$]*$/i.test(key) && key !== "default");
  const whole = `const whole = globalThis[Symbol.for("fuelgauge.require")][${JSON.stringify(wanted)}];`;
  const parts = names.map((key) => `const _${key} = whole.${key}; export { _${key} as ${key} };`);
  return `${whole} export default whole; ${parts.join(" ")}`;
}

/** @param {string} entry */
function runMain(entry) {
  if (isEsModule(entry)) host.evaluate(sourceOf(entry), entry, true, false);
  else load(entry);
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
      const line = Math.min(Number(/:(\d+):/.exec(error.stack ?? "")?.[1] ?? 1), sourceOf(name).split("\n").length);
      console.log(`${name}:${line}: error: ${error}`);
      return false;
    }
    return true;
  });
}

module.exports = { check, importSource, runMain };
