// From the export of a class to its gradebook and feedback.
import * as api from "./api.js";
import { byId, download, say, table } from "./dom.js";
import { chosenFile, reporting, submissionRow } from "./teacher-tools.js";
import { when } from "./words.js";

const REFRESH_MS = 1000;
const chooser = byId("class");
let refresh = 0;

/** Shows the chosen class, and again until all of it is graded. */
export async function showClass() {
  clearTimeout(refresh);
  const id = chooser.value;
  byId("class-view").hidden = !id;
  if (!id) return;
  try {
    /** @type {{submissions: api.Summary[]}} */
    const { submissions } = await api.get(api.at`classes/${id}`);
    if (id !== chooser.value) return;
    const done = submissions.filter((it) => it.state === "done").length;
    say(byId("class-progress"), `${done} of ${submissions.length} are graded.`);
    const focused = [...byId("students").querySelectorAll("button")].findIndex((it) => it === document.activeElement);
    byId("students").replaceChildren(
      table(
        ["Student", "Result", "Score"],
        submissions.map((it) => submissionRow(it.student ?? "", it)),
      ),
    );
    byId("students").querySelectorAll("button")[focused]?.focus({ preventScroll: true });
    if (done === submissions.length) return;
  } catch {
    say(byId("class-progress"), "The connection is lost. Trying again…", "bad");
  }
  clearTimeout(refresh);
  refresh = setTimeout(showClass, REFRESH_MS);
}

export async function showClasses() {
  /** @type {{classes: {id: string, problem: string, created_at: string}[]}} */
  const { classes } = await api.get("classes");
  chooser.replaceChildren(...classes.map((it) => new Option(`${it.problem}, ${when(it.created_at)}`, it.id)));
  await showClass();
}

/** @param {string} id @param {string} event @param {() => Promise<string | void>} work */
const on = (id, event, work) => byId(id).addEventListener(event, reporting("classes", work));

/** @param {string} name */
const fetchFile = async (name) =>
  download(name, await (await api.call(api.at`classes/${chooser.value}/${name}`)).blob());

chooser.addEventListener("change", showClass);
on("grade-class", "submit", async () => {
  await api.send(api.at`problems/${byId("class-problem").value}/classes`, chosenFile("export"));
  await showClasses();
});
on("feedback", "click", () => fetchFile("feedback.zip"));
on("marks", "click", () => fetchFile("marks.csv"));
on("delete-class", "click", async () => {
  if (confirm("Delete this class and all its submissions?"))
    await api.send(api.at`classes/${chooser.value}`, undefined, "DELETE");
  await showClasses();
});
on("fill", "submit", async () => {
  const column = byId("column").value.trim();
  const path = api.at`classes/${chooser.value}/gradebook` + (column && api.at`?column=${column}`);
  const { csv, marked, unmatched } = await api.send(path, chosenFile("gradebook"));
  if (marked > 0) download("grades.csv", new Blob([csv], { type: "text/csv" }));
  return [`Marks in the gradebook: ${marked}`, ...unmatched].join("\n");
});
