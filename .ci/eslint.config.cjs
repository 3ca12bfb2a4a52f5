const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["web/editor.js"] },
  configs.recommended,
  { ignores: ["web/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  // This file is joined to a script, so what it declares is for the text that follows it.
  { files: ["guests/runtime/testing/javascript/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["web/**/*.js"], languageOptions: { globals: globals.browser } },
];
