import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["target", "web/pkg", "www/dist"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["www/**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  {
    // These two folders are for any page to use, so they know nothing of the playground.
    files: ["www/src/{engine,graph}/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: ["preact*", "@preact/*", "**/page/**"] }],
    },
  },
);
