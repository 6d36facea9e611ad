import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build"]),
  js.configs.recommended,
  { languageOptions: { globals: { console: "readonly", fetch: "readonly", process: "readonly", URL: "readonly" } } },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs", globals: { __dirname: "readonly" } } },
  { files: ["**/*.{ts,mts}"], extends: [typescript.configs.strict] },
);
