// The page's editor. `npm run build` bundles it into ../editor.js, which the binary embeds.
import { autocompletion } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { go } from "@codemirror/lang-go";
import { java } from "@codemirror/lang-java";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { rust } from "@codemirror/lang-rust";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";

const typescript = () => javascript({ typescript: true });
/** @type {Record<string, () => import("@codemirror/state").Extension>} */
const GRAMMARS = {
  c: cpp,
  cc: cpp,
  cpp,
  h: cpp,
  hpp: cpp,
  go,
  java,
  js: javascript,
  kt: java,
  py: python,
  rs: rust,
  ts: typescript,
};
const TAB_FOCUS_MS = 5000;
const SAMPLED_LETTERS = 5000;

/** A new line is indented as the file's first block is. */
const ownIndentation = indentUnit.compute(["doc"], ({ doc }) => {
  return doc.sliceString(0, SAMPLED_LETTERS).match(/^\S.*[:{] *\n+(\t| {2,8})\S/m)?.[1] ?? "    ";
});

const pageKeys = keymap.of([
  // The page runs the program on this key, so the editor must not open a line.
  { key: "Mod-Enter", run: () => true },
  // Whatever else Esc goes on to do, the next Tab must leave the editor.
  { key: "Escape", run: (view) => (view.setTabFocusMode(TAB_FOCUS_MS), false) },
]);

/** @type {typeof import("../editor.js").createEditor} */
export function createEditor(parent, attributes, onChange) {
  const view = new EditorView({ parent });
  const extensions = [
    // The list of completions has the highest precedence too, and the earlier of two such wins.
    Prec.highest(pageKeys),
    basicSetup,
    keymap.of([indentWithTab]),
    ownIndentation,
    // A list that opened unasked would take the Enter that was meant for a new line.
    autocompletion({ activateOnTyping: false }),
    // The page's own styles have the colours, for a light and a dark setting.
    syntaxHighlighting(classHighlighter),
    EditorView.contentAttributes.of({ tabindex: "0", ...attributes }),
    EditorView.updateListener.of((update) => update.docChanged && onChange()),
  ];
  return {
    text: () => view.state.doc.toString(),
    open(doc, name) {
      const grammar = Object.entries(GRAMMARS).find(([extension]) => name.toLowerCase().endsWith(`.${extension}`))?.[1];
      view.setState(EditorState.create({ doc, extensions: [extensions, grammar?.() ?? []] }));
    },
    focus: () => view.focus(),
  };
}
