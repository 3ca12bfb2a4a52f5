const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["web/editor.js"] },
  configs.recommended,
  { ignores: ["web/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["web/**/*.js"], languageOptions: { globals: globals.browser } },
];
