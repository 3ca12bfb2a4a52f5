// Leads from a place in the JavaScript that a TypeScript file became back to its place in that file.
const fs = require("./fs");

/** For each line of a file's JavaScript, where its tokens begin and where each came from.
 * @type {Map<string, [column: number, sourceLine: number, sourceColumn: number][][]>} */
const tables = new Map();

/** Lines and columns count from 1. @param {string} file @param {number} line @param {number} column */
function placeInSource(file, line, column) {
  const path = `/dev/module/places/${file}`;
  if (!tables.has(file)) tables.set(file, fs.existsSync(path) ? JSON.parse(String(fs.readFileSync(path))) : []);
  const tokens = tables.get(file)?.findLast((tokens, index) => index < line && tokens.length);
  const token = tokens?.findLast(([start]) => start < column) ?? tokens?.[0];
  return token ? [token[1] + 1, token[2] + 1] : [line, column];
}

/** Makes every error's stack name the lines that the program's author wrote. */
function translateStacks() {
  Error.prepareStackTrace = (_, frames) => {
    const lines = frames.map((frame) => {
      const file = frame.getFileName();
      const place = file && [file, ...placeInSource(file, frame.getLineNumber() ?? 1, frame.getColumnNumber() ?? 1)].join(":");
      return `    at ${frame.getFunctionName() || "<anonymous>"} (${place || "native"})\n`;
    });
    return lines.join("");
  };
}

module.exports = { placeInSource, translateStacks };
