// Elements are only ever made here, so all that a user or a program says goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string | false | undefined)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} text @param {() => unknown} onclick @param {string} [ariaLabel] */
export const button = (text, onclick, ariaLabel) => make("button", { type: "button", onclick, ariaLabel }, text);

/** @param {string[]} titles @param {(Node | string)[][]} rows */
export function table(titles, rows) {
  const head = make("tr", {}, ...titles.map((title) => make("th", { scope: "col" }, title)));
  const body = rows.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell))));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
}

/** A browser lays out more than this slowly. */
const MOST_SHOWN = 100_000;

/** @param {string} title @param {string | Node[]} content */
export function box(title, content) {
  const isCut = typeof content === "string" && content.length > MOST_SHOWN;
  const children = typeof content === "string" ? [content.slice(0, MOST_SHOWN)] : content;
  return make(
    "div",
    {},
    make(
      "p",
      { className: "label" },
      isCut ? `${title}, its first ${MOST_SHOWN.toLocaleString("en")} characters` : title,
    ),
    make("pre", { tabIndex: 0, role: "group", ariaLabel: title }, ...children),
  );
}

/** @param {HTMLElement} element @param {string} text @param {string} [tone] */
export function say(element, text, tone = "") {
  // A screen reader reads a status again whenever it is written.
  if (element.textContent !== text) element.textContent = text;
  element.className = `status ${tone}`;
}

/** @param {string} name @param {Blob} content */
export function download(name, content) {
  make("a", { href: URL.createObjectURL(content), download: name }).click();
}
