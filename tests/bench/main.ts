// `npm run bench -- [--only SECTION,...] FILE[:FUNCTION,...]...`: see docs/performance.md.

import path from "node:path";
import { parseArgs } from "node:util";
import { buildEngine, buildSite } from "../../www/tools/build";
import { announce, root, run } from "../../www/tools/shell";
import { addClang } from "../../www/tools/clang";
import { measureClang } from "./clang";
import { measureCheck } from "./check";
import { measureLayout } from "./layout";
import { measureLog, measurePage } from "./page";
import { measurePipeline } from "./pipeline";
import { measureSize } from "./size";

const { values, positionals } = parseArgs({
  options: { only: { type: "string" }, "no-build": { type: "boolean" } },
  allowPositionals: true,
});
const inputs = positionals.map((argument) => {
  const [file = "", names] = argument.split(":");
  return { file: path.resolve(process.env.INIT_CWD ?? "", file), names: names?.split(",") ?? [] };
});
const logs = inputs.filter(({ file }) => file.endsWith(".log"));
const modules = inputs.filter((input) => !logs.includes(input));
const functions = modules.flatMap(({ file, names }) => names.map((name) => ({ file, name })));

async function each<T>(items: T[], measure: (item: T) => Promise<void> | void): Promise<void> {
  for (const item of items) await measure(item);
}

const sections: Record<string, () => Promise<void> | void> = {
  size: measureSize,
  pipeline: () => each(modules, ({ file }) => measurePipeline(file)),
  layout: () => each(functions, measureLayout),
  page: () => each(functions, measurePage),
  log: () => each(logs, ({ file }) => measureLog(file)),
  check: measureCheck,
  clang() {
    addClang(path.join(root, "www/dist"));
    return measureClang();
  },
  scaling: () => run("cargo", ["bench", "--quiet", "--package", "passlens-tests"]),
};

if (!values["no-build"]) {
  buildEngine("wasm");
  await buildSite();
  run("cargo", ["build", "--release", "--manifest-path", path.join(root, "Cargo.toml")]);
}
for (const name of values.only?.split(",") ?? Object.keys(sections)) {
  const section = sections[name];
  if (!section) throw new Error(`Choose sections from ${Object.keys(sections).join(", ")}.`);
  announce(name);
  await section();
}
// The site's server would keep the process alive.
process.exit();
