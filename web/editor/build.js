// Bundles the editor, with the licence of each package that goes into it.
import { build } from "esbuild";
import { readFileSync, writeFileSync } from "node:fs";

const { metafile, outputFiles } = await build({
  entryPoints: ["index.js"],
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  write: false,
});
const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/(?<=^node_modules\/)(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
/** @type {Map<string, string[]>} */
const byLicence = new Map();
for (const name of [...packages].sort()) {
  const licence = readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim();
  byLicence.set(licence, [...(byLicence.get(licence) ?? []), name]);
}
const notices = [...byLicence].map(([licence, names]) => `${names.join(", ")}:\n\n${licence}`);
writeFileSync("../editor.js", `/*! Built from editor/index.js.\n\n${notices.join("\n\n\n")}\n*/\n${outputFiles[0].text}`);
