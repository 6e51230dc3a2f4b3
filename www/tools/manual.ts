// Builds docs/ into the site, with a reference of the passes that comes from the engine's registry.

import { cpSync, rmSync, writeFileSync } from "node:fs";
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
  // The engine has only just been built, so it cannot be imported at the top.
  const { load } = await import("../api/node");
  writeFileSync(path.join(book, "src", "reference.md"), reference((await load()).passes()));
  run("mdbook", ["build", book, "--dest-dir", destination], { env });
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
      ...analyses.map((own) => `| \`${own.name}\` | ${own.description} |`),
    ].join("\n"),
  ].join("\n\n");
}
