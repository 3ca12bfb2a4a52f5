// The teacher's page: problems, classes and learners, and a panel for any one submission.
import { byId } from "./dom.js";
import { startSession } from "./session.js";
import { showClasses } from "./teacher-classes.js";
import { showLearners } from "./teacher-learners.js";
import { showProblems } from "./teacher-problems.js";
import { fail } from "./watch.js";

// A file that is dropped on a form goes to its chooser, and one that misses must not take the page's place.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const form = event.target instanceof Element ? event.target.closest("form") : null;
  const chooser = /** @type {HTMLInputElement | null | undefined} */ (form?.querySelector("[type=file]"));
  if (!chooser || !event.dataTransfer) return;
  chooser.files = event.dataTransfer.files;
  chooser.dispatchEvent(new Event("change"));
  form?.requestSubmit();
});

startSession(
  (me) => me.role === "admin",
  () => {
    byId("desk").hidden = false;
    Promise.all([showProblems(), showClasses(), showLearners()]).catch(fail);
  },
);
