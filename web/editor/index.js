// The page's editor. `npm run build` bundles it into ../editor.js, which the binary embeds.
import { indentWithTab } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { go } from "@codemirror/lang-go";
import { java } from "@codemirror/lang-java";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { rust } from "@codemirror/lang-rust";
import { Compartment, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";

const typescript = () => javascript({ typescript: true });
/** @type {Record<string, () => import("@codemirror/state").Extension>} */
const GRAMMARS = { c: cpp, cpp, go, java, javascript, kotlin: java, python, rust, typescript };

/** @type {typeof import("../editor.js").createEditor} */
export function createEditor(parent, attributes) {
  const grammar = new Compartment();
  // The page runs the program on this key, so the editor must not open a line.
  const leftToThePage = Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true }]));
  const view = new EditorView({
    parent,
    extensions: [
      basicSetup,
      leftToThePage,
      keymap.of([indentWithTab]),
      grammar.of([]),
      EditorView.contentAttributes.of(attributes),
    ],
  });
  return {
    text: () => view.state.doc.toString(),
    setText: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    setLanguage: (name) => view.dispatch({ effects: grammar.reconfigure(GRAMMARS[name]?.() ?? []) }),
  };
}
