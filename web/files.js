// The files of a draft, one of which is in the editor.
import { button, byId, make } from "./dom.js";
import { createEditor } from "./editor.js";

/** @type {Record<string, [name: string, text: string]>} */
export const HELLO = {
  cpp: ["main.cpp", '#include <iostream>\n\nint main() {\n    std::cout << "Hello\\n";\n}\n'],
  c: ["main.c", '#include <stdio.h>\n\nint main(void) {\n    puts("Hello");\n}\n'],
  python: ["main.py", 'print("Hello")\n'],
  rust: ["main.rs", 'fn main() {\n    println!("Hello");\n}\n'],
  go: ["main.go", 'package main\n\nimport "fmt"\n\nfunc main() {\n\tfmt.Println("Hello")\n}\n'],
  javascript: ["main.js", 'console.log("Hello");\n'],
  typescript: ["main.ts", 'const greeting: string = "Hello";\nconsole.log(greeting);\n'],
  java: [
    "Main.java",
    'public class Main {\n    public static void main(String[] args) {\n        System.out.println("Hello");\n    }\n}\n',
  ],
  kotlin: ["Main.kt", 'fun main() {\n    println("Hello")\n}\n'],
};

/** @param {() => void} onChange */
export function createFiles(onChange) {
  /** @type {Map<string, string>} */
  let files = new Map();
  let active = "";
  const editor = createEditor(byId("editor"), { "aria-label": "Source code", "aria-describedby": "keys" }, () => {
    files.set(active, editor.text());
    onChange();
  });

  /** @param {string} name */
  function open(name) {
    active = name;
    editor.open(files.get(name) ?? "", name);
    /** @param {string} other */
    const tab = (other) =>
      Object.assign(
        button(other, () => (open(other), editor.focus())),
        { ariaPressed: String(other === name) },
      );
    byId("tabs").replaceChildren(make("span", {}, ...[...files.keys()].map(tab)));
    byId("remove-file").hidden = files.size < 2;
  }

  /** @param {string} name @param {string} text */
  function put(name, text) {
    files.set(name, text);
    open(name);
    onChange();
  }

  byId("add-file").addEventListener("click", () => {
    const name = prompt("The new file's name")?.trim();
    if (name) put(name, files.get(name) ?? "");
    editor.focus();
  });
  byId("remove-file").addEventListener("click", () => {
    if (!confirm(`Remove ${active}?`)) return;
    files.delete(active);
    put(...[...files][0]);
    editor.focus();
  });
  byId("load-files").addEventListener("click", () => byId("file-chooser").click());
  byId("file-chooser").addEventListener("change", async () => {
    const chosen = [...(byId("file-chooser").files ?? [])];
    // The greeting would be a second program beside the user's own.
    files = new Map(
      [...files].filter(([, text]) => !Object.values(HELLO).some((hello) => hello[1] === text) || !chosen.length),
    );
    for (const file of chosen) put(file.name, await file.text());
    byId("file-chooser").value = "";
  });

  return {
    all: () => Object.fromEntries(files),
    /** @param {Record<string, string>} given */
    replace(given) {
      files = new Map(Object.entries(given));
      open(files.has(active) ? active : Object.keys(given)[0]);
    },
  };
}
