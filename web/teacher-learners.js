// Issuing and revoking keys, and looking at a learner's work.
import * as api from "./api.js";
import { button, byId, download, make, table } from "./dom.js";
import { chosenFile, reporting, submissionRow } from "./teacher-tools.js";
import { fail } from "./watch.js";
import { when } from "./words.js";

/** A spreadsheet would take a cell that starts so for a formula. @param {string} text */
const csvCell = (text) => `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;

/** @param {string} name */
async function showWork(name) {
  /** @type {{submissions: api.Summary[]}} */
  const { submissions } = await api.get(api.at`submissions?learner=${name}`);
  const rows = submissions.map((it) => submissionRow(`${it.problem ?? "a run"}, ${when(it.created_at ?? "")}`, it));
  const view = rows.length ? table(["Submission", "Result", "Score"], rows) : make("p", {}, "Nothing has been sent.");
  byId("work").replaceChildren(make("h3", {}, `The work of ${name}`), view);
  byId("work").focus();
}

/** @param {{name: string, issued_at: string}} learner */
function row({ name, issued_at }) {
  const revoke = reporting("learners", async () => {
    await api.send(api.at`learners/${name}`, undefined, "DELETE");
    await showLearners();
    return `The key of ${name} is revoked.`;
  });
  const opener = Object.assign(
    button(name, () => showWork(name).catch(fail)),
    { className: "link" },
  );
  return [opener, when(issued_at), button("Revoke", revoke, `Revoke the key of ${name}`)];
}

/** @returns {Promise<{name: string, issued_at: string}[]>} */
const learners = async () => (await api.get("learners")).learners;

export async function showLearners() {
  const rows = (await learners()).map(row);
  byId("learners").replaceChildren(rows.length ? table(["Learner", "Key issued", "Actions"], rows) : "");
}

byId("roster").addEventListener(
  "change",
  async () => (byId("names").value = (await chosenFile("roster")?.text()) ?? ""),
);
byId("issue").addEventListener(
  "submit",
  reporting("learners", async () => {
    const names = byId("names")
      .value.split("\n")
      .map((line) => line.trim().replaceAll("\t", " "))
      .filter(Boolean);
    const known = (await learners()).filter(({ name }) => names.includes(name));
    if (known.length && !confirm(`${known.length} of these have a key, which will stop working.`)) return;
    /** @type {{learners: {name: string, key: string}[]}} */
    const issued = await api.send("learners", { names });
    const rows = issued.learners.map(({ name, key }) => [name, key, new URL(`./#key=${key}`, location.href).href]);
    const csv = [["name", "key", "link"], ...rows].map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
    const save = button("Download the keys", () =>
      download("keys.csv", new Blob(["\ufeff", ...csv], { type: "text/csv" })),
    );
    byId("keys").replaceChildren(
      table(
        ["Learner", "Key"],
        rows.map((cells) => cells.slice(0, 2)),
      ),
      save,
    );
    byId("names").value = "";
    await showLearners();
    return "Save the keys now. They are not shown again.";
  }),
);
