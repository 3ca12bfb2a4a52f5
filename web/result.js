// A submission as elements. All that a program or a problem says goes in as text.
import { asText } from "./api.js";

/** @type {Record<string, string>} */
const NAMES = {
  queued: "Queued…",
  running: "Running…",
  AC: "Accepted",
  WA: "Wrong answer",
  TLE: "Time limit exceeded",
  MLE: "Memory limit exceeded",
  OLE: "Output limit exceeded",
  RTE: "Runtime error",
  CE: "Compile error",
  JE: "The judge failed",
};
/** A browser lays out more than this slowly. */
const MOST_SHOWN = 100_000;

/** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} verdict */
const tone = (verdict) => (verdict === "AC" ? "good" : "bad");

/** @param {number} [nanoseconds] */
const time = (nanoseconds) => (nanoseconds === undefined ? "" : `${+(nanoseconds / 1e6).toPrecision(4)} ms`);

/** @param {number} [bytes] */
function size(bytes) {
  if (bytes === undefined) return "";
  return bytes < 2 ** 20 ? `${(bytes / 2 ** 10).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/** @param {import("./api.js").Memory} memory */
function breakdown(memory) {
  const parts = Object.entries({ static: memory.static_bytes, heap: memory.heap_bytes, stack: memory.stack_bytes });
  const bar = make("div", { className: "bar", role: "img", ariaLabel: "Memory, by part" });
  const legend = make("figcaption", {});
  for (const [className, bytes] of parts) {
    bar.append(make("div", { className, style: `flex: ${bytes} 0 0` }));
    legend.append(make("span", {}, make("i", { className }), `${className} ${size(bytes)}`));
  }
  return make("figure", {}, bar, legend);
}

/** @param {import("./api.js").Result} result */
function figures({ run, grade }) {
  const all = {
    Score: grade?.score === undefined ? "" : [grade.score, grade.max_score].filter(Number.isFinite).join(" of "),
    Fuel: run?.fuel?.toLocaleString("en"),
    Time: time(run?.time_ns),
    Memory: size(run?.memory_bytes),
  };
  const known = Object.entries(all).flatMap(([name, value]) =>
    value ? [make("div", {}, make("dt", {}, name), make("dd", {}, value))] : [],
  );
  return [...(known.length ? [make("dl", {}, ...known)] : []), ...(run?.memory ? [breakdown(run.memory)] : [])];
}

/** @param {import("./api.js").Case[]} cases */
function table(cases) {
  const heads = ["Case", "Verdict", "Time", "Memory"].map((name) => make("th", { scope: "col" }, name));
  const rows = cases.map(({ name, verdict, time_ns, memory_bytes }) => {
    const judged = make("td", { className: tone(verdict), title: NAMES[verdict] }, verdict);
    const measured = [time(time_ns), size(memory_bytes)].map((figure) => make("td", {}, figure));
    return make("tr", {}, make("td", {}, name), judged, ...measured);
  });
  return make("table", {}, make("thead", {}, make("tr", {}, ...heads)), make("tbody", {}, ...rows));
}

/** @param {import("./api.js").Result} result */
function texts({ run, grade, stdout, stderr }) {
  const notes = run ?? grade;
  const all = { Output: stdout, Errors: stderr, Compiler: notes?.compile_output, Warnings: notes?.warnings?.join("\n") };
  return Object.entries(all).flatMap(([name, data]) => {
    const text = asText(data ?? "");
    const title = text.length > MOST_SHOWN ? `${name}, its first ${MOST_SHOWN.toLocaleString("en")} characters` : name;
    const box = make("pre", { tabIndex: 0, role: "region", ariaLabel: name }, text.slice(0, MOST_SHOWN));
    return text ? [make("h3", {}, title), box] : [];
  });
}

/** @param {import("./api.js").Submission} submission */
export function headline({ state, result }) {
  if (!result) return { textContent: NAMES[state], className: "" };
  const hasOnlyRun = result.verdict === "AC" && !result.grade;
  return { textContent: hasOnlyRun ? "Finished" : NAMES[result.verdict], className: tone(result.verdict) };
}

/** @param {import("./api.js").Submission} submission */
export function details({ id, result, cases }) {
  return [
    ...(result?.message ? [make("p", {}, result.message)] : []),
    ...(result ? figures(result) : []),
    ...(cases?.length ? [table(cases)] : []),
    ...(result ? texts(result) : []),
    make("p", {}, make("a", { href: `#${id}` }, "Link to this result")),
  ];
}
