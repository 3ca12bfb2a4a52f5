// A submission's result as elements.
import { asText } from "./api.js";
import { caseList, outOfMemory } from "./cases.js";
import { box, make, table } from "./dom.js";
import { judgement, points, size, time } from "./words.js";

const ON_FUEL =
  "Fuel counts the work that a program does. Time is worked out from it, so it is the same on every machine, however busy.";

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
function figures({ verdict, run, grade, functions }) {
  // A request that is refused adds nothing to the figure, which would then belie the verdict.
  const held = verdict === "MLE" ? undefined : run;
  const all = {
    Score: grade && points(grade),
    "Time limit": time(grade?.time_limit?.time_ns),
    Fuel: run?.fuel?.toLocaleString("en"),
    Time: time(run?.time_ns),
    Memory: size(held?.memory_bytes),
  };
  const known = Object.entries(all).filter(([, value]) => value);
  const shares = functions?.map(({ name, fuel }) => [name, `${((100 * fuel) / (run?.fuel || 1)).toFixed(1)}%`]);
  return [
    known.length > 0 &&
      make("dl", {}, ...known.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value)))),
    run?.fuel !== undefined && make("p", { className: "hint" }, ON_FUEL),
    held?.memory && breakdown(held.memory),
    shares && table(["Function", "Share of the fuel"], shares),
  ];
}

/** @param {import("./api.js").Result} result */
function outputs({ verdict, run, stdout = "", stderr = "" }) {
  const printed = asText(stdout);
  const errors = verdict === "MLE" ? "" : asText(stderr);
  const silence = run?.fuel !== undefined && make("p", {}, "The program printed nothing.");
  return [printed ? box("Output", printed) : silence, errors !== "" && box("Errors", errors)];
}

/** @param {import("./api.js").Verification} verification */
function verified({ submissions, faults = [], notes = [], validated_inputs }) {
  const rows = submissions.map((it) => [
    it.id,
    judgement(it)[0],
    it.agrees ? "yes" : (it.disagreement ?? it.message ?? ""),
  ]);
  return [
    table(["Solution", "Verdict", "As labelled"], rows),
    make("p", {}, `Inputs that were validated: ${validated_inputs}`),
    ...faults.map((fault) => make("p", { className: "bad" }, fault)),
    ...notes.map((note) => make("p", { className: "hint" }, note)),
  ];
}

/** @param {import("./api.js").Submission} submission @param {boolean} seesSecrets */
export function details(submission, seesSecrets) {
  const { result } = submission;
  if (!result) return caseList(submission, seesSecrets);
  if (result.verification) return verified(result.verification);
  const notes = result.run ?? result.grade;
  const message = result.verdict === "MLE" && result.run ? outOfMemory(result.run) : result.message;
  return [
    // A case tells of its own failure.
    message !== undefined && !submission.cases?.length && make("p", { className: "message" }, message),
    ...outputs(result),
    ...figures(result),
    ...caseList(submission, seesSecrets),
    notes?.compile_output !== undefined && box("Compiler", notes.compile_output),
    notes?.warnings && box("Warnings", notes.warnings.join("\n")),
  ];
}
