// Node's `console`.
const host = require("./host");
const { inspect } = require("./inspect");
const { widthOf } = require("./layout");
const { format } = require("./util");

/** What `console.group` puts before each line. */
let indent = "";
/** @type {Map<string, number>} */
const stopwatches = new Map();
/** @type {Map<string, number>} */
const counters = new Map();

/** @param {number} file */
const printer = (file) => (/** @type {unknown[]} */ ...values) => {
  const text = format(...values);
  host.write(file, (indent ? indent + text.replaceAll("\n", "\n" + indent) : text) + "\n");
};
const log = printer(1);
const error = printer(2);

/** @param {any} value */
function cellText(value) {
  const isLarge = Object(value) === value && !Array.isArray(value) && Object.keys(value).length > 2;
  return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
}

/** Each column of a table, beginning with its heading. @param {any} data @param {string[]} [chosen] @returns {string[][]} */
function columnsOf(data, chosen) {
  if (data instanceof Map || data instanceof Set) {
    const indices = ["(iteration index)", ...Array.from(data.keys(), (_, index) => String(index))];
    const keys = data instanceof Map ? [["Key", ...Array.from(data.keys(), cellText)]] : [];
    return [indices, ...keys, ["Values", ...Array.from(data.values(), cellText)]];
  }
  const rows = Object.values(data);
  const isRecord = (/** @type {unknown} */ row) => Object(row) === row;
  const names = Object.keys(Object.fromEntries((chosen ?? rows.filter(isRecord).flatMap(Object.keys)).map((name) => [name])));
  const named = names.map((name) => [name, ...rows.map((row) => (isRecord(row) && Object.hasOwn(row, name) ? cellText(row[name]) : ""))]);
  const values = chosen || rows.every(isRecord) ? [] : [["Values", ...rows.map((row) => (isRecord(row) ? "" : cellText(row)))]];
  return [["(index)", ...Object.keys(data)], ...named, ...values];
}

/** @param {unknown} data @param {string[]} [chosen] */
function table(data, chosen) {
  if (typeof data !== "object" || data === null) return log(data);
  const columns = columnsOf(data, chosen);
  const widths = columns.map((cells) => cells.reduce((widest, cell) => Math.max(widest, widthOf(cell)), 0));
  const rule = (/** @type {string} */ [left, middle, right]) => left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const [heading, ...body] = columns[0].map((_, row) => {
    const cells = columns.map((cells, column) => cells[row] + " ".repeat(widths[column] - widthOf(cells[row])));
    return `│ ${cells.join(" │ ")} │`;
  });
  log([rule("┌┬┐"), heading, rule("├┼┤"), ...body, rule("└┴┘")].join("\n"));
}

/** @param {unknown[]} values */
function group(...values) {
  if (values.length) log(...values);
  indent += "  ";
}

/** @param {unknown[]} values */
function timeLog(name = "default", ...values) {
  const milliseconds = (host.now() - (stopwatches.get(name) ?? 0)) / 1e6;
  log("%s: %s", name, milliseconds < 1000 ? `${Number(milliseconds.toFixed(3))}ms` : `${(milliseconds / 1000).toFixed(3)}s`, ...values);
}

module.exports = {
  log,
  info: log,
  debug: log,
  error,
  warn: error,
  trace: error,
  table,
  group,
  groupCollapsed: group,
  groupEnd: () => void (indent = indent.slice(2)),
  dir: (/** @type {unknown} */ value, /** @type {object} */ options) => log(inspect(value, options)),
  /** @param {unknown} condition @param {unknown[]} values */
  assert: (condition, ...values) => void (condition || error(values.length ? `Assertion failed: ${format(...values)}` : "Assertion failed")),
  count: (name = "default") => log(`${name}: ${counters.set(name, (counters.get(name) ?? 0) + 1).get(name)}`),
  countReset: (name = "default") => void counters.delete(name),
  time: (name = "default") => void stopwatches.set(name, host.now()),
  timeLog,
  timeEnd: (name = "default") => timeLog(name),
  // As in Node, this does nothing where the output is no terminal.
  clear() {},
};
