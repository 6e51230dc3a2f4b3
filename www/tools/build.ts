// Builds the engine into web/pkg and web/parts, the site into www/dist and the package's API into www/lib.

import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { build } from "vite";
import { buildManual } from "./manual";
import { crates, parts } from "./modules";
import { writeServiceWorker } from "./offline";
import { announce, find, inBackground, root, run } from "./shell";
import type { Environment } from "./shell";
import { buildFolder, target, wasmEnvironment, wasmFolder, withWasmOpt } from "./toolchain";

export const site = path.join(root, "www");

export async function buildAll(): Promise<void> {
  buildEngine("wasm");
  await buildSite();
  buildApi();
}

/** The profiles are those of Cargo.toml: `wasm` ships, and `wasm-dev` compiles quickly. */
export function buildEngine(profile: "wasm" | "wasm-dev"): void {
  const bindgen = ["--quiet", "--locked", "--package", "passlens-bindgen"];
  bindgen.push("--target-dir", path.join(buildFolder, "tools"));
  // It is built beside the engine. Cargo's lock makes the run below wait for it.
  void inBackground("cargo", ["build", ...bindgen]);

  const env = wasmEnvironment();
  // The engine is cut along its relocations, at functions that only the new mangling tells apart.
  const flags = "-Clink-arg=--emit-relocs -Csymbol-mangling-version=v0";
  env.RUSTFLAGS = `${env.RUSTFLAGS ?? ""} ${flags}`.trim();
  announce("Compiling the engine to WebAssembly");
  // One command shares the library between them, and links them side by side.
  const packages = crates.flatMap((name) => ["--package", name]);
  run("cargo", ["build", "--locked", ...packages, "--target", target, "--profile", profile], {
    env,
  });
  const rewrite = (...args: string[]) => run("cargo", ["run", ...bindgen, "--", ...args]);
  const stems = crates.map((name) => name.replace("-", "_"));
  const [engine = "", ...others] = stems.map((it) => path.join(wasmFolder, target, profile, it));
  for (const stem of others) rewrite("glue", `${stem}.wasm`, "web/pkg");

  const folder = path.join(root, "web/parts");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const first = path.join(folder, "engine.wasm");
  if (profile === "wasm-dev") {
    rewrite("glue", `${engine}.wasm`, "web/pkg");
    copyFileSync(path.join(root, "web/pkg", `${path.basename(engine)}_bg.wasm`), first);
    return;
  }
  const plan = Object.entries(parts).map(
    ([name, patterns], index) => `${path.join(folder, `${index}-${name}.wasm`)}=${patterns.join()}`,
  );
  rewrite("split", `${engine}.wasm`, "web/pkg", first, ...plan);

  const tools = withWasmOpt();
  const pieces = readdirSync(folder).map((name) => path.join(folder, name));
  for (const file of [...stems.map((stem) => `web/pkg/${stem}_bg.wasm`), ...pieces]) {
    if (find(["wasm-opt"], tools)) shrink(file, tools);
    else rewrite("strip", file);
  }
}

export async function buildSite(): Promise<void> {
  announce("Building the site into www/dist");
  await build({ root: site });
  await writeServiceWorker(path.join(site, "dist"));
  await buildManual(path.join(site, "dist", "manual"));
}

export function buildApi(): void {
  announce("Compiling the API into www/lib");
  run("tsc", ["--project", "www/api"]);
}

function shrink(file: string, env: Environment): void {
  // What rustc uses by default on this target.
  const features = [
    "bulk-memory",
    "multivalue",
    "mutable-globals",
    "nontrapping-float-to-int",
    "reference-types",
    "sign-ext",
  ];
  // Copies of one generic function then stand together. Inlining, as in `-O2`, only hinders gzip.
  const passes = [
    ...["--coalesce-locals", "--reorder-locals", "--optimize-instructions", "--vacuum"],
    ...["--duplicate-function-elimination", "--reorder-functions-by-name"],
    ...["--strip-debug", "--strip-producers"],
  ];
  const enabled = features.map((name) => `--enable-${name}`);
  run("wasm-opt", [file, ...passes, ...enabled, "-o", file], { env });
}
