// The student's page. Its address names the problem and the submission after the #, and the draft is kept apart from both.
import * as api from "./api.js";
import { button, byId, make, table } from "./dom.js";
import { loadDraft, saveDraft } from "./drafts.js";
import { HELLO, createFiles } from "./files.js";
import { handoutView } from "./handout.js";
import { startSession } from "./session.js";
import { clear, fail, isBusy, watch } from "./watch.js";
import { headline, points, size, time, when } from "./words.js";

const [language, chooser, stdin] = ["language", "problem", "stdin"].map(byId);
const files = createFiles(keepDraft);

/** @type {api.Me | undefined} */
let me;
/** The problem whose draft is in the editor. Without one, the program runs on the user's own input. */
let problem = "";
/** @type {api.Handout | undefined} */
let handout;
/** @type {Record<string, string> | undefined} The files that the result on show was made from. */
let judged;
/** Counts changes of the address, so that a slow answer to an old one is dropped. */
let visits = 0;

/** @param {Record<string, string>} left @param {Record<string, string>} right */
const areSame = (left, right) => [left, right].flatMap(Object.keys).every((name) => left[name] === right[name]);

/** @param {Record<string, string>} place */
const address = (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;

function keepDraft() {
  saveDraft(problem, { language: language.value, files: files.all(), stdin: stdin.value });
  markOutdated();
}

function markOutdated() {
  byId("outdated").hidden = !judged || areSame(judged, files.all());
}

/** @param {string} name */
function starter(name) {
  const own = api.asTexts(handout?.languages[name]?.starter ?? {});
  return Object.keys(own).length ? own : Object.fromEntries([HELLO[name]]);
}

const isUntouched = () => Object.keys(HELLO).some((name) => areSame(starter(name), files.all()));

function showLimits() {
  const own = handout?.languages[language.value];
  const limit = own?.time_limit_ns ? time(own.time_limit_ns) : "set by the teacher's solutions";
  byId("limits").textContent = own ? `Time limit: ${limit}. Memory limit: ${size(own.memory_limit_bytes)}.` : "";
}

/** @param {string} name @param {api.Handout} [given] */
function enter(name, given) {
  [problem, handout, chooser.value] = [name, given, name];
  const options = /** @type {HTMLOptionElement[]} */ ([...language.children]);
  options.forEach((option) => (option.disabled = Boolean(given) && !given?.languages[option.value]));
  const allowed = options.filter((option) => !option.disabled).map((option) => option.value);
  const withStarter = allowed.filter((it) => Object.keys(given?.languages[it].starter ?? {}).length);
  const fitting = withStarter.length ? withStarter : allowed;
  const draft = loadDraft(name);
  language.value = draft?.language ?? (fitting.includes(language.value) ? language.value : (fitting[0] ?? "cpp"));
  files.replace(draft?.files ?? starter(language.value));
  stdin.value = draft?.stdin ?? api.asText(given?.samples[0]?.input ?? "");
  byId("task").hidden = byId("submit").hidden = !given;
  byId("samples").hidden = !given?.samples.length;
  byId("task-heading").textContent = name;
  byId("handout").replaceChildren(given ? handoutView(name, given) : "");
  showLimits();
}

async function showHistory() {
  if (me?.role !== "learner") return;
  /** @type {{submissions: api.Summary[]}} */
  const { submissions } = await api.get(`submissions?limit=50${problem && api.at`&problem=${problem}`}`);
  const rows = submissions.map((it) => {
    const link = make(
      "a",
      { href: address({ problem: it.problem ?? problem, submission: it.id }) },
      when(it.created_at ?? ""),
    );
    return [link, `${problem ? "" : `${it.problem ?? "A run"}: `}${headline(it)[0]}`, points(it)];
  });
  byId("history").hidden = !rows.length;
  byId("earlier").replaceChildren(table(["Sent", "Result", "Score"], rows));
}

/** @param {{problem?: string, samples?: boolean}} task */
async function run(task) {
  if (isBusy() || !me) return;
  const own = task.problem ? {} : { stdin: stdin.value, profile: byId("profile").checked };
  const job = { language: language.value, files: (judged = files.all()), ...task, ...own };
  const limitNs = task.problem ? handout?.languages[language.value]?.time_limit_ns : me.time_limit_ns;
  markOutdated();
  const start = async () => {
    const submission = await api.send("submissions", job);
    history.pushState(null, "", address({ problem, submission: submission.id }));
    return submission;
  };
  if (await watch(start, { seesSecrets: me.role === "admin", limitNs, isNew: true })) addLink();
  await showHistory().catch(() => {});
}

function addLink() {
  byId("origin").append(make("a", { href: location.hash }, "Link to this result"));
}

/** @param {api.Submission} submission */
function offerCode({ job = {}, language: used = "cpp" }) {
  const main = job.source === undefined ? {} : { [job.entry ?? HELLO[used][0]]: job.source };
  const own = (judged = api.asTexts({ ...main, ...job.files }));
  const restore = () => {
    [language.value, stdin.value] = [used, api.asText(job.stdin ?? stdin.value)];
    files.replace(own);
    keepDraft();
    showLimits();
  };
  if (!Object.keys(own).length) return;
  if (isUntouched()) restore();
  byId("restore").replaceChildren(
    button("Put that code in the editor", () => confirm("Replace your draft?") && restore()),
  );
  markOutdated();
}

async function visit() {
  const own = ++visits;
  const place = new URLSearchParams(location.hash.slice(1));
  // The first release had the id alone in its links.
  const id = place.get("submission") ?? (/^#[\da-f-]{36}$/.test(location.hash) ? location.hash.slice(1) : "");
  judged = undefined;
  byId("restore").replaceChildren();
  clear();
  markOutdated();
  /** @type {[{problems: {name: string}[]}, api.Submission | undefined]} */
  const [{ problems }, submission] = await Promise.all([
    api.get("problems"),
    id &&
      api
        .get(api.at`submissions/${id}?job=true`)
        .catch((error) => (error.status === 404 ? undefined : Promise.reject(error))),
  ]);
  const name = problems.find((it) => it.name === (submission?.problem ?? place.get("problem")))?.name ?? "";
  const given = name && name !== problem ? await api.get(api.at`problems/${name}/handout`) : undefined;
  if (own !== visits) return;
  chooser.replaceChildren(chooser.children[0], ...problems.map((it) => new Option(it.name)));
  chooser.value = name;
  // Where the browser keeps no drafts, the editor has the only copy.
  if (name !== problem) enter(name, given);
  showHistory().catch(() => {});
  if (!submission) return clear(id ? "That submission is not yours, or is gone." : undefined);
  offerCode(submission);
  if (await watch(async () => submission, { seesSecrets: me?.role === "admin" })) addLink();
}

language.addEventListener("change", () => {
  const [[name, text], ...others] = Object.entries(files.all());
  const hasUsualName = !others.length && Object.values(HELLO).some((hello) => hello[0] === name);
  if (isUntouched()) files.replace(starter(language.value));
  else if (hasUsualName) files.replace({ [HELLO[language.value][0]]: text });
  keepDraft();
  showLimits();
});
chooser.addEventListener("change", () => (location.hash = address({ problem: chooser.value })));
stdin.addEventListener("input", keepDraft);
byId("run").addEventListener("click", () => run({}));
byId("samples").addEventListener("click", () => run({ problem, samples: true }));
byId("submit").addEventListener("click", () => run({ problem }));
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
    run(handout?.samples.length ? { problem, samples: true } : {});
});
addEventListener("hashchange", () => me && visit().catch(fail));
document.body.classList.toggle("embedded", self !== top);
enter("");
startSession(
  () => true,
  (signedIn) => {
    me = signedIn;
    visit().catch(fail);
  },
);
