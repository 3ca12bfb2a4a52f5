// Uploading, verifying, regrading and deleting problems.
import * as api from "./api.js";
import { button, byId, make, table } from "./dom.js";
import { showClass } from "./teacher-classes.js";
import { chosenFile, reporting } from "./teacher-tools.js";
import { watch } from "./watch.js";

/** @param {string} name */
const verify = (name) => watch(() => api.send(api.at`problems/${name}/verify`), { seesSecrets: true, isNew: true });

/** @param {{name: string, cases: number}} problem */
function row({ name, cases }) {
  const regrade = reporting("problems", async () => {
    const { queued } = await api.send(api.at`problems/${name}/regrade`);
    showClass();
    return `Submissions that are graded again: ${queued}`;
  });
  const remove = reporting("problems", async () => {
    if (!confirm(`Delete ${name}? Its results stay.`)) return;
    await api.send(api.at`problems/${name}`, undefined, "DELETE");
    await showProblems();
  });
  const actions = Object.entries({ Verify: () => verify(name), Regrade: regrade, Delete: remove });
  const buttons = actions.map(([text, action]) => button(text, action, `${text} ${name}`));
  return [
    make("a", { href: api.at`./#problem=${name}` }, name),
    String(cases),
    make("span", { className: "row" }, ...buttons),
  ];
}

export async function showProblems() {
  /** @type {{problems: {name: string, cases: number}[]}} */
  const { problems } = await api.get("problems");
  byId("problems").replaceChildren(problems.length ? table(["Problem", "Cases", "Actions"], problems.map(row)) : "");
  byId("class-problem").replaceChildren(...problems.map(({ name }) => new Option(name)));
}

byId("package").addEventListener("change", () => {
  byId("problem-name").value =
    chosenFile("package")
      ?.name.replace(/\.zip$/i, "")
      .replace(/[^\w.-]+/g, "-") ?? "";
});
byId("upload").addEventListener(
  "submit",
  reporting("problems", async () => {
    const name = byId("problem-name").value.trim();
    await api.send(api.at`problems/${name}`, chosenFile("package"), "PUT");
    await showProblems();
    byId("class-problem").value = name;
    verify(name);
    return `${name} is uploaded.`;
  }),
);
