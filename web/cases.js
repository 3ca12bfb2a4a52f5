// The cases of a submission, each with what may be shown of it.
import { box, make } from "./dom.js";
import { judgement, points, size, time } from "./words.js";

/** @type {Record<string, "i" | "kbd" | "samp">} */
const SPEAKERS = { prompt: "i", input: "kbd", output: "samp" };

/** @param {import("./api.js").Run} run */
export function outOfMemory({ limits }) {
  const limit = limits ? ` of ${size(limits.memory_bytes)}` : "";
  return `Your program asked for more memory than the limit${limit}. Look for a very large array, or one that never stops growing.`;
}

/** @param {import("./api.js").Difference} difference @param {boolean} showsInput */
function sideBySide({ line, input, expected, got }, showsInput) {
  /** @param {string} own @param {string} other */
  const marked = (own, other) => {
    const others = other.split("\n");
    const lines = own.split("\n").slice(0, -1);
    return lines.map((text, index) =>
      make(text.trimEnd() === others[index]?.trimEnd() ? "span" : "mark", {}, `${text}\n`),
    );
  };
  const from = line > 1 ? `, from line ${line}` : "";
  const printed = got
    ? box(`Your output${from}`, marked(got, expected))
    : make("p", {}, `Your program printed nothing${from}.`);
  return [
    showsInput && input !== "" && box("Input", input),
    make("div", { className: "pair" }, box(`Expected${from}`, marked(expected, got)), printed),
  ];
}

/** @param {import("./api.js").Case} whole */
function evidence({ verdict, message, team_message, dialogue, difference, stderr, run }) {
  const faults = (run.memory_faults ?? []).map((fault) => fault.message).filter((text) => !message?.includes(text));
  const texts = verdict === "MLE" ? [outOfMemory(run)] : [message, team_message, ...faults];
  return [
    ...texts.map((text) => text !== undefined && make("p", { className: "message" }, text)),
    dialogue &&
      box(
        "The dialogue",
        dialogue.map(({ speaker, text }) => make(SPEAKERS[speaker], {}, text)),
      ),
    ...(difference ? sideBySide(difference, !dialogue) : []),
    stderr !== undefined && verdict !== "MLE" && box("Errors", stderr),
  ].filter(Boolean);
}

/** @param {import("./api.js").Submission} submission @param {boolean} seesSecrets */
export function caseList({ cases = [], result }, seesSecrets) {
  const items = cases.map((line, index) => {
    const whole = result?.grade?.cases[index];
    const isSecret = !line.sample && !seesSecrets;
    const [words, tone] = judgement(whole ?? line, "Passed");
    const figures = [time(line.time_ns), line.verdict !== "MLE" && size(line.memory_bytes)].filter(Boolean).join(", ");
    const heading = [
      `${isSecret ? "Secret case" : "Case"} ${line.name.replace(/^secret\//, "")}: `,
      make("b", { className: tone }, words),
      whole?.max_score ? ` ${points(whole)} ` : " ",
      make("small", {}, isSecret && figures ? `up to ${figures}` : figures),
    ];
    const more = whole ? evidence(whole) : [];
    const content = more.length
      ? [make("details", { open: tone !== "good" }, make("summary", {}, ...heading), ...more)]
      : heading;
    return make("li", { className: `case is-${tone}` }, ...content);
  });
  const hasSecrets = !seesSecrets && cases.some((line) => !line.sample);
  const note = "The input and output of a secret case are not shown, and its time and memory are rounded up.";
  return [
    items.length > 0 && make("ul", { className: "cases" }, ...items),
    hasSecrets && make("p", { className: "hint" }, note),
  ];
}
