// Builds the engine into web/pkg, the site into www/dist and the package's API into www/lib.

import path from "node:path";
import { build } from "vite";
import { buildManual } from "./manual";
import { writeServiceWorker } from "./offline";
import { announce, find, root, run } from "./shell";
import type { Environment } from "./shell";
import { target, wasmFolder } from "./toolchain";

export const site = path.join(root, "www");

/** The profiles are those of Cargo.toml: `wasm` ships, and `wasm-dev` compiles quickly. */
export function buildEngine(profile: "wasm" | "wasm-dev", env: Environment): void {
  announce("Compiling the engine to WebAssembly");
  const selection = ["--package", "passlens-web", "--target", target, "--profile", profile];
  run("cargo", ["build", "--locked", ...selection], { env });
  const compiled = path.join(wasmFolder, target, profile, "passlens_web.wasm");
  const trim = profile === "wasm" ? ["--remove-name-section"] : [];
  run("wasm-bindgen", [compiled, "--target", "web", "--out-dir", "web/pkg", ...trim], { env });
  if (profile === "wasm") shrink("web/pkg/passlens_web_bg.wasm", env);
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
  if (!find(["wasm-opt"], env)) {
    console.log("wasm-opt (from binaryen) is not on PATH, so the engine stays a little larger.");
    return;
  }
  // What rustc uses by default on this target.
  const features = [
    "bulk-memory",
    "multivalue",
    "mutable-globals",
    "nontrapping-float-to-int",
    "reference-types",
    "sign-ext",
  ];
  run("wasm-opt", [file, "-O2", ...features.map((name) => `--enable-${name}`), "-o", file], {
    env,
  });
}
