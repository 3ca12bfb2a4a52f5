// What the parts of the teacher's page share.
import * as api from "./api.js";
import { box, button, byId, make, say } from "./dom.js";
import { fail, watch } from "./watch.js";
import { headline, points } from "./words.js";

/**
 * Makes a handler that tells in the status of a part how its work went. It does one thing at a time.
 * @param {string} part @param {() => Promise<string | void>} work
 */
export function reporting(part, work) {
  let isUnderWay = false;
  /** @param {Event} [event] */
  return async (event) => {
    event?.preventDefault();
    if (isUnderWay) return;
    isUnderWay = true;
    const status = byId(`${part}-status`);
    say(status, "Working…");
    try {
      say(status, (await work()) ?? "");
    } catch (error) {
      say(status, `Not done: ${error instanceof Error ? error.message : error}`, "bad");
    }
    isUnderWay = false;
    status.scrollIntoView({ block: "nearest" });
  };
}

/** @param {string} id */
export const chosenFile = (id) => byId(id).files?.[0];

/** @param {string} id */
async function inspect(id) {
  /** @type {api.Job | undefined} */
  let job;
  const find = async () => {
    const submission = await api.get(api.at`submissions/${id}?job=true`);
    job = submission.job;
    return submission;
  };
  if (!(await watch(find, { seesSecrets: true }))) return;
  const regrade = async () => {
    await api.send(api.at`submissions/${id}/regrade`);
    inspect(id);
  };
  byId("origin").append(button("Regrade", () => regrade().catch(fail)));
  const files = api.asTexts({ ...(job?.source && { [job.entry ?? "Source"]: job.source }), ...job?.files });
  byId("result").append(make("div", {}, ...Object.entries(files).map(([name, text]) => box(name, text))));
  byId("status").focus();
}

/** @param {string} title @param {api.Summary} submission */
export function submissionRow(title, submission) {
  const [words, className] = headline(submission);
  const opener = Object.assign(
    button(title, () => inspect(submission.id)),
    { className: "link" },
  );
  return [opener, make("span", { className }, words), points(submission)];
}
