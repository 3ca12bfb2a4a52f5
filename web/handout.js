// A problem's statement and samples.
import * as api from "./api.js";
import { box, button, download, make } from "./dom.js";

/** @param {string} problem @param {boolean} isOnlyStatement */
function pdfView(problem, isOnlyStatement) {
  const fetchPdf = async () => (await api.call(api.at`problems/${problem}/statement.pdf`)).blob();
  const view = make(
    "div",
    {},
    button("Download the PDF", async () => download(`${problem}.pdf`, await fetchPdf())),
  );
  if (isOnlyStatement && navigator.pdfViewerEnabled) {
    fetchPdf().then((pdf) => view.prepend(make("iframe", { src: URL.createObjectURL(pdf), title: "The statement" })));
  }
  return view;
}

/** @param {api.Sample} sample @param {number} index */
function sampleView({ input, answer }, index) {
  const answerBox = answer !== undefined && box(`Sample answer ${index + 1}`, api.asText(answer));
  return (
    input !== undefined &&
    make("div", { className: "pair" }, box(`Sample input ${index + 1}`, api.asText(input)), answerBox)
  );
}

/** @param {string} problem @param {api.Handout} handout */
export function handoutView(problem, { statement, has_pdf, samples }) {
  // The server has taken all that is active out of this HTML.
  const text = make("div", { className: "statement", innerHTML: statement ?? "" });
  text.querySelectorAll("pre, table, math[display=block]").forEach((wide) => wide.setAttribute("tabindex", "0"));
  text.querySelectorAll("img:not([alt])").forEach((image) => image.setAttribute("alt", "A figure of the statement"));
  const lack = !statement && !has_pdf && make("p", { className: "hint" }, "This problem has no statement here.");
  return make("div", {}, text, lack, has_pdf && pdfView(problem, !statement), ...samples.map(sampleView));
}
