// Builds the engine into web/pkg, the site into www/dist and the package's API into www/lib.

import path from "node:path";
import { build } from "vite";
import { buildManual } from "./manual";
import { writeServiceWorker } from "./offline";
import { announce, find, inBackground, root, run } from "./shell";
import type { Environment } from "./shell";
import { buildFolder, target, wasmEnvironment, wasmFolder, withWasmOpt } from "./toolchain";

export const site = path.join(root, "www");

/** The crates that become WebAssembly modules. All but the first load when they are first needed. */
const modules = ["passlens-web", "passlens-prover", "passlens-readers"];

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
  announce("Compiling the engine to WebAssembly");
  // One command shares the library between them, and links them side by side.
  const packages = modules.flatMap((name) => ["--package", name]);
  run("cargo", ["build", "--locked", ...packages, "--target", target, "--profile", profile], {
    env,
  });
  const tools = profile === "wasm" ? withWasmOpt() : undefined;
  const shrinks = tools !== undefined && find(["wasm-opt"], tools) !== undefined;
  const trim = profile === "wasm" && !shrinks ? ["--remove-name-section"] : [];
  for (const stem of modules.map((name) => name.replace("-", "_"))) {
    const compiled = path.join(wasmFolder, target, profile, `${stem}.wasm`);
    run("cargo", ["run", ...bindgen, "--", compiled, "web/pkg", ...trim]);
    if (shrinks) shrink(`web/pkg/${stem}_bg.wasm`, tools);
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
  // Copies of one generic function then stand together. The optimising passes only hinder gzip.
  const passes = ["--reorder-functions-by-name", "--strip-debug", "--strip-producers"];
  const enabled = features.map((name) => `--enable-${name}`);
  run("wasm-opt", [file, ...passes, ...enabled, "-o", file], { env });
}
