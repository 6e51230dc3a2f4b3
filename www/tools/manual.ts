// Builds docs/ into the site, with a reference of the passes that comes from the engine's registry.

import { appendFileSync, cpSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Pass } from "../api/types";
import { announce, root, run } from "./shell";
import { withMdBook } from "./toolchain";

export async function buildManual(destination: string): Promise<void> {
  const env = withMdBook();
  announce("Building the manual");
  const book = path.join(root, "target", "manual");
  rmSync(book, { recursive: true, force: true });
  cpSync(path.join(root, "docs"), path.join(book, "src"), { recursive: true });
  cpSync(path.join(root, "www", "manual"), book, { recursive: true });
  const borrowed = {
    "theme/favicon.svg": "www/src/logo.svg",
    "theme/fonts/inter.woff2": font("inter"),
    "theme/fonts/jetbrains-mono.woff2": font("jetbrains-mono"),
  };
  for (const [to, from] of Object.entries(borrowed))
    cpSync(path.join(root, from), path.join(book, to));
  // Only in the site is there a page to link to.
  appendFileSync(
    path.join(book, "src", "index.md"),
    "\n[Open the playground](../index.html) to try your own IR.\n",
  );
  // The engine has only just been built, so it cannot be imported at the top.
  const { load } = await import("../api/node");
  writeFileSync(path.join(book, "src", "reference.md"), reference((await load()).passes()));
  run("mdbook", ["build", book, "--dest-dir", destination], { env });
}

function font(name: string): string {
  return `node_modules/@fontsource-variable/${name}/files/${name}-latin-wght-normal.woff2`;
}

function reference(passes: Pass[]): string {
  const transforms = passes.filter(({ kind }) => kind === "transform");
  const analyses = passes.filter(({ kind }) => kind === "analysis");
  return [
    "# Pass reference",
    "The passes are our own, named after their LLVM counterparts. Each example is live, and can be edited.",
    ...transforms.flatMap(({ name, description, level, example = "" }) => [
      `## ${name}`,
      `${description}. It works on one ${level === "scc" ? "SCC of the call graph" : level} at a time.`,
      `\`\`\`llvm\n; passlens passes=${name} editable\n${example}\`\`\``,
    ]),
    "## Analyses",
    [
      "| Name | What it finds |",
      "|---|---|",
      ...analyses.map(({ name, description }) => `| \`${name}\` | ${description} |`),
    ].join("\n"),
  ].join("\n\n");
}
