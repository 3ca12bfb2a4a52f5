// The form, and the result that the address names after its #.
import * as api from "./api.js";
import { createEditor } from "./editor.js";
import { details, headline } from "./result.js";

/** @type {Record<string, string>} */
const STARTERS = {
  cpp: '#include <iostream>\n\nint main() {\n  std::cout << "Hello\\n";\n}\n',
  c: '#include <stdio.h>\n\nint main(void) {\n  puts("Hello");\n}\n',
  python: 'print("Hello")\n',
  rust: 'fn main() {\n  println!("Hello");\n}\n',
  go: 'package main\n\nimport "fmt"\n\nfunc main() {\n  fmt.Println("Hello")\n}\n',
  javascript: 'console.log("Hello");\n',
  typescript: 'const greeting: string = "Hello";\nconsole.log(greeting);\n',
  java: 'public class Main {\n  public static void main(String[] args) {\n    System.out.println("Hello");\n  }\n}\n',
  kotlin: 'fun main() {\n  println("Hello")\n}\n',
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement & {value: string}} */ (document.getElementById(id));
const [language, problem, stdin] = ["language", "problem", "stdin"].map(byId);
const editor = createEditor(byId("editor"), { "aria-label": "Source code", "aria-describedby": "keys" });
let following = new AbortController();

function applyChoices() {
  if (["", ...Object.values(STARTERS)].includes(editor.text())) editor.setText(STARTERS[language.value]);
  editor.setLanguage(language.value);
  byId("own-input").hidden = problem.value !== "";
  byId("run").textContent = problem.value ? "Submit" : "Run";
}

/** @param {import("./api.js").Submission} submission */
function show(submission) {
  Object.assign(byId("status"), headline(submission));
  byId("result").replaceChildren(...details(submission));
}

/**
 * Ends the task before it, whose result would otherwise replace this one's.
 * @param {(signal: AbortSignal) => Promise<void>} task
 */
async function attempt(task) {
  following.abort();
  const { signal } = (following = new AbortController());
  try {
    await task(signal);
  } catch (error) {
    if (signal.aborted) return;
    const refusal = error instanceof api.Refusal ? error : new api.Refusal(0, "the server cannot be reached");
    const needsToken = refusal.status === 401;
    const textContent = needsToken ? "Give the server's token above." : `Not done: ${refusal.message}`;
    Object.assign(byId("status"), { textContent, className: "bad" });
    byId("result").replaceChildren();
    byId("login").hidden = !needsToken;
    if (needsToken) byId("token").focus();
  }
}

/** @param {string} id @param {AbortSignal} signal */
async function follow(id, signal) {
  for await (const submission of api.follow(id, signal)) show(submission);
}

/** @param {AbortSignal} signal */
async function run(signal) {
  const task = problem.value ? { problem: problem.value } : { stdin: stdin.value };
  const submission = await api.submit({ language: language.value, source: editor.text(), ...task });
  signal.throwIfAborted();
  history.pushState(null, "", `#${submission.id}`);
  show(submission);
  byId("status").scrollIntoView({ block: "nearest" });
  await follow(submission.id, signal);
}

/** @param {AbortSignal} signal */
async function open(signal) {
  const [names, id, chosen] = [await api.problems(), location.hash.slice(1), problem.value];
  problem.replaceChildren(problem.children[0], ...names.map(({ name }) => new Option(name)));
  problem.value = chosen;
  Object.assign(byId("status"), { textContent: "Nothing has run yet.", className: "" });
  byId("result").replaceChildren();
  if (!id) return;
  const { job, language: used } = await api.find(id);
  signal.throwIfAborted();
  language.value = used ?? language.value;
  problem.value = names.find(({ name }) => name === job?.problem)?.name ?? "";
  stdin.value = api.asText(job?.stdin ?? "");
  editor.setText(api.asText(job?.source ?? ""));
  applyChoices();
  await follow(id, signal);
}

language.addEventListener("change", applyChoices);
problem.addEventListener("change", applyChoices);
byId("work").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(run);
});
byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  api.useToken(byId("token").value.trim());
  byId("login").hidden = true;
  attempt(open);
});
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) attempt(run);
});
addEventListener("hashchange", () => attempt(open));
applyChoices();
attempt(open);
