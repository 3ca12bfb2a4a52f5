// Verdicts and figures as people read them.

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

/** @param {number} [nanoseconds] */
export function time(nanoseconds) {
  if (nanoseconds === undefined) return "";
  if (nanoseconds < 1e6) return `${+(nanoseconds / 1e3).toPrecision(4)} µs`;
  return nanoseconds < 1e9 ? `${+(nanoseconds / 1e6).toPrecision(4)} ms` : `${+(nanoseconds / 1e9).toPrecision(4)} s`;
}

/** @param {number} [bytes] */
export function size(bytes) {
  if (bytes === undefined) return "";
  return bytes < 2 ** 20 ? `${+(bytes / 2 ** 10).toFixed(1)} KiB` : `${+(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/** @param {string} moment */
export const when = (moment) => new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {{score?: number, max_score?: number}} marked */
export function points({ score, max_score }) {
  const figures = score === undefined ? [] : [score, max_score];
  return figures.flatMap((figure) => (figure === undefined ? [] : +figure.toFixed(2))).join(" of ");
}

/**
 * The words and the tone for a case or a submission.
 * @param {{verdict?: string, score?: number, max_score?: number}} marked @param {string} [success]
 * @returns {[string, string]}
 */
export function judgement({ verdict = "JE", score = 0, max_score = 0 }, success = NAMES.AC) {
  if (verdict === "AC" && score >= max_score) return [success, "good"];
  return verdict === "AC" || score > 0 ? ["Partly accepted", "partial"] : [NAMES[verdict], "bad"];
}

/** @param {import("./api.js").Submission} submission @returns {[string, string]} */
export function headline(submission) {
  const { state, problem, purpose, verdict } = submission;
  if (state !== "done") return [NAMES[state], ""];
  if (purpose === "verification") return verdict === "AC" ? ["Verified", "good"] : ["Not verified", "bad"];
  return judgement(submission, purpose === "samples" ? "The samples pass" : problem ? NAMES.AC : "Finished");
}
