// What the browser keeps. A browser may refuse to, above all in a frame, and the page then works without it.

/** @typedef {{language: string, files: Record<string, string>, stdin: string}} Draft */

const PREFIX = "fuelgauge draft ";

/** @template T @param {() => T} use */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} problem @returns {Draft | undefined} */
export const loadDraft = (problem) => ifAllowed(() => JSON.parse(localStorage[PREFIX + problem]));

/** @param {string} problem @param {Draft} draft */
export const saveDraft = (problem, draft) =>
  ifAllowed(() => localStorage.setItem(PREFIX + problem, JSON.stringify(draft)));

export function forgetDrafts() {
  ifAllowed(() => Object.keys(localStorage).forEach((key) => key.startsWith(PREFIX) && localStorage.removeItem(key)));
}

export const loadToken = () => ifAllowed(() => sessionStorage.getItem("token")) ?? "";

/** @param {string} token */
export const saveToken = (token) => ifAllowed(() => sessionStorage.setItem("token", token));
