import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", ".venv*/", "node/"] },
  js.configs.recommended,
  { files: ["**/*.{mjs,cjs}"], languageOptions: { globals: globals.node } },
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
];
