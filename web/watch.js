// The panel in which one submission is followed, from its sending to its result.
import * as api from "./api.js";
import { byId, make, say } from "./dom.js";
import { details } from "./result.js";
import { askForToken } from "./session.js";
import { headline, time, when } from "./words.js";

const SLOW_MS = 4000;

let watching = new AbortController();
let stoppable = "";
let isUnderWay = false;

export const isBusy = () => isUnderWay;

/** @param {boolean} isSo */
function setBusy(isSo) {
  isUnderWay = isSo;
  byId("progress").hidden = !isSo;
  // A button that is really disabled would lose the focus.
  document.querySelectorAll(".starts").forEach((button) => (button.ariaDisabled = String(isSo)));
}

/** Ends whatever was being followed, whose result would otherwise replace a later one. */
export function clear(text = "Nothing has run yet.", tone = "") {
  watching.abort();
  watching = new AbortController();
  stoppable = "";
  setBusy(false);
  say(byId("status"), text, tone);
  byId("result").replaceChildren();
  byId("origin").replaceChildren();
}

/** @param {unknown} error */
export function fail(error) {
  clear(`Not done: ${error instanceof Error ? error.message : error}`, "bad");
  if (error instanceof api.Refusal && error.status === 401) askForToken();
  else reveal();
}

function reveal() {
  const { top, bottom } = byId("status").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight * 0.6) byId("outcome").scrollIntoView({ block: "start" });
}

/** @param {api.Submission} submission @param {boolean} seesSecrets */
function show(submission, seesSecrets) {
  const lost = /** @type {[string, string]} */ (["The connection is lost. Trying again…", "bad"]);
  say(byId("status"), ...(submission.isLost ? lost : headline(submission)));
  byId("result").replaceChildren(make("div", {}, ...details(submission, seesSecrets)));
}

/**
 * Gives the submission once it is done, unless something else has taken its place.
 * @param {() => Promise<api.Submission>} start
 * @param {{seesSecrets: boolean, limitNs?: number, isNew?: boolean}} view
 */
export async function watch(start, { seesSecrets, limitNs, isNew }) {
  clear(isNew ? "Sending…" : "Loading…");
  const { signal } = watching;
  const began = Date.now();
  const limit = limitNs ? ` The limit is ${time(limitNs)} of the program's own time for each run.` : "";
  const tick = () => (byId("elapsed").textContent = `${Math.floor((Date.now() - began) / 1000)} s so far.${limit}`);
  const ticker = setInterval(tick, 1000);
  const patience = setTimeout(
    () => signal.aborted || say(byId("status"), "The connection is slow…", "partial"),
    SLOW_MS,
  );
  tick();
  setBusy(true);
  byId("stop").hidden = true;
  if (isNew) reveal();
  try {
    let submission = await start().finally(() => clearTimeout(patience));
    signal.throwIfAborted();
    const owner = submission.student ?? submission.learner;
    byId("origin").append(`Sent ${when(submission.created_at ?? "")}${owner && seesSecrets ? ` by ${owner}` : ""}. `);
    stoppable = submission.id;
    byId("stop").hidden = false;
    show(submission, seesSecrets);
    if (submission.state !== "done")
      for await (submission of api.follow(stoppable, signal)) show(submission, seesSecrets);
    setBusy(false);
    // Someone who has gone back to typing is not to be scrolled away.
    if (!document.activeElement?.closest("#editor") || Date.now() - began < SLOW_MS) reveal();
    return submission;
  } catch (error) {
    if (!signal.aborted) fail(error);
  } finally {
    clearInterval(ticker);
  }
}

byId("stop").addEventListener("click", async () => {
  try {
    await api.send(api.at`submissions/${stoppable}/stop`);
    clear("Stopped.");
    byId("status").focus();
  } catch (error) {
    // It may have ended meanwhile, and its result is then on its way.
    if (!(error instanceof api.Refusal && error.status === 409)) fail(error);
  }
});
