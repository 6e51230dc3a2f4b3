// Finds or installs what compiles the engine to WebAssembly, and the other tools that conda-forge has.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { announce, attempt, find, output, Refusal, root, run, withFirstOnPath } from "./shell";
import type { Environment } from "./shell";

export const target = "wasm32-unknown-unknown";

export const wasmFolder = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "wasm");

const cache = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "passlens");
const condaRust = "1.96.0";
const condaPackages = [
  `rust=${condaRust}`,
  `rust-std-${target}=${condaRust}`,
  "wasm-pack",
  "binaryen",
  "spirv-tools",
  "glslang",
];
const mdBookVersion = "0.5.2";
const rustupTimeLimit = 5 * 60_000;

/** An environment in which cargo builds for wasm32, with the matching wasm-bindgen on PATH. */
export function wasmEnvironment(): Environment {
  const env = withWasmBindgen(withWasmRust());
  // This Rust may not be the native one, and two versions would rebuild each other's files.
  return { ...env, CARGO_TARGET_DIR: wasmFolder };
}

export function withWasmPack(env: Environment): Environment {
  return find(["wasm-pack"], env) ? env : withCargoTool("wasm-pack", "wasm-pack", "0.14.0", env);
}

/**
 * Gets SPIRV-Tools and glslang from conda-forge where it can, since older ones know no graphs. Gives
 * the environment that has them, if any does; the Rust tests look in the same folders.
 */
export function withSpirvTools(): Environment {
  const folders = ["toolchain", "spirv"].map((name) => path.join(cache, name));
  const cached = () => folders.find((folder) => existsSync(path.join(folder, "bin", "spirv-val")));
  if (!cached()) installFromConda(path.join(cache, "spirv"), ["spirv-tools", "glslang"]);
  const folder = cached();
  return folder ? withFirstOnPath(path.join(folder, "bin"), process.env) : process.env;
}

export function knowsGraphs(env: Environment): boolean {
  const options = { input: "OpCapability GraphARM", env };
  return spawnSync("spirv-as", ["-", "-o", "-"], options).status === 0;
}

export function withMdBook(): Environment {
  if (find(["mdbook"])) return process.env;
  const prefix = path.join(cache, "mdbook");
  const env = withFirstOnPath(path.join(prefix, "bin"), process.env);
  if (!find(["mdbook"], env)) installFromConda(prefix, [`mdbook=${mdBookVersion}`]);
  return find(["mdbook"], env)
    ? env
    : withCargoTool("mdbook", "mdbook", mdBookVersion, process.env);
}

export function ensureRustLinters(): void {
  const present = () => ["fmt", "clippy"].every((tool) => output("cargo", [tool, "--version"]));
  if (present()) return;
  announce("Installing rustfmt and clippy with rustup");
  attempt("rustup", ["component", "add", "rustfmt", "clippy"], { timeout: rustupTimeLimit });
  if (!present()) throw new Refusal("Run `rustup component add rustfmt clippy`, then try again.");
}

function withWasmRust(): Environment {
  if (hasTarget(process.env)) return process.env;

  const prefix = path.join(cache, "toolchain");
  const cached = withFirstOnPath(path.join(prefix, "bin"), process.env);
  if (hasTarget(cached)) return cached;

  installFromConda(prefix, condaPackages, " (1.9 GB)");
  if (hasTarget(cached)) return cached;

  if (find(["rustup"])) {
    announce(`Installing the ${target} target with rustup`);
    attempt("rustup", ["target", "add", target], { timeout: rustupTimeLimit });
    if (hasTarget(process.env)) return process.env;
  }
  throw new Refusal(
    `Passlens needs a Rust that compiles to ${target}. Do one of these, then try again:\n` +
      `  - install Rust from https://rustup.rs and run \`rustup target add ${target}\`\n` +
      "  - put micromamba, mamba or conda on PATH, to get one from conda-forge",
  );
}

/** It does nothing on a machine without conda. */
function installFromConda(prefix: string, packages: string[], size = ""): void {
  const conda = find(["micromamba", "mamba", "conda"]);
  if (!conda) return;
  announce(`Installing ${packages.join(", ")} from conda-forge into ${prefix}${size}`);
  attempt(conda, [
    "create",
    "-q",
    "-y",
    "-p",
    prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    ...packages,
  ]);
}

function hasTarget(env: Environment): boolean {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", target], env);
  return libraries !== undefined && existsSync(libraries);
}

/** The command must have exactly the version of the library. */
function withWasmBindgen(env: Environment): Environment {
  const lock = readFileSync(path.join(root, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1];
  if (!version) throw new Refusal("Cargo.lock does not list wasm-bindgen. Restore it from git.");
  if (output("wasm-bindgen", ["--version"], env) === `wasm-bindgen ${version}`) return env;
  return withCargoTool("wasm-bindgen-cli", "wasm-bindgen", version, env);
}

function withCargoTool(crate: string, program: string, version: string, env: Environment) {
  const prefix = path.join(cache, `${program}-${version}`);
  const folder = path.join(prefix, "bin");
  if (!find([program], { PATH: folder })) {
    announce(`Installing ${crate} ${version} from crates.io into ${prefix} (a few minutes, once)`);
    // An optimised build takes four times as long to compile, and saves a second or two a run.
    const args = ["install", crate, "--version", version, "--debug", "--root", prefix];
    run("cargo", args, { env: { ...env, CARGO_PROFILE_DEV_DEBUG: "false" } });
  }
  return withFirstOnPath(folder, env);
}
