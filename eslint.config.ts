import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["target", "web/pkg", "www/dist", "www/lib"] },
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
    // These folders are for any page to use, so they know nothing of the playground.
    files: ["www/src/{clang,controller,drafts,editor,embed,engine,graph,offline,sharing}/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: ["preact*", "@preact/*", "!@preact/signals-core", "**/page/**"] },
      ],
    },
  },
);
