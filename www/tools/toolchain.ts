// Finds or installs what compiles the engine to WebAssembly, and the other tools that conda-forge has.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { announce, attempt, find, inBackground, output, Refusal } from "./shell";
import { root, run, withFirstOnPath } from "./shell";
import type { Environment } from "./shell";

export const target = "wasm32-unknown-unknown";

export const buildFolder = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const wasmFolder = path.join(buildFolder, "wasm");

export const cache = path.join(
  process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"),
  "passlens",
);

/** All that is installed from outside the lock files. */
const versions = {
  rust: "1.96.0",
  binaryen: "121",
  "wasm-pack": "0.14.0",
  mdbook: "0.5.2",
  "spirv-tools": "2026.4",
  glslang: "16.6.0",
};

/** Without a network, rustup waits for minutes. These end a download that stalls, not a slow one. */
const rustupPatience = { RUSTUP_DOWNLOAD_TIMEOUT: "15", RUSTUP_MAX_RETRIES: "0" };
const rustupTimeLimit = 5 * 60_000;

const testRunnerFolder = path.join(cache, "test-runner");
const testRunnerBuild = [
  ...["build", "--quiet", "--locked", "--manifest-path", "www/tools/test-runner/Cargo.toml"],
  ...["--package", "wasm-bindgen-cli", "--bins", "--target-dir", testRunnerFolder],
];

/** An environment in which cargo builds for wasm32. */
export function wasmEnvironment(): Environment {
  // This Rust may not be the native one, and two versions would rebuild each other's files.
  return { ...withWasmRust(), CARGO_TARGET_DIR: wasmFolder };
}

/** Starts on the longest part of what `withWasmPack` needs. */
export function prepareTestRunner(): Promise<void> {
  return inBackground("cargo", testRunnerBuild);
}

/** Adds wasm-pack, and the programs that it would otherwise download. */
export function withWasmPack(env: Environment): Environment {
  announce(`Compiling the test runner of wasm-bindgen in ${testRunnerFolder}, if it is not there`);
  run("cargo", testRunnerBuild);
  return withFirstOnPath(path.join(testRunnerFolder, "debug"), withTool("wasm-pack", env));
}

/** Adds wasm-opt where it can. The engine is a little larger without it. */
export function withWasmOpt(base: Environment = process.env): Environment {
  const prefix = path.join(cache, `binaryen-${versions.binaryen}`);
  const env = withPrefix(prefix, base);
  if (!existsSync(prefix)) installFromConda(prefix, pinned("binaryen"));
  return env;
}

export function withMdBook(): Environment {
  return withTool("mdbook", process.env);
}

/**
 * Gets SPIRV-Tools and glslang from conda-forge where it can, since older ones know no graphs. Gives
 * the environment that has them, if any does; the Rust tests look in the same folder.
 */
export function withSpirvTools(): Environment {
  const prefix = path.join(cache, "spirv");
  if (!existsSync(path.join(prefix, "bin")))
    installFromConda(prefix, pinned("spirv-tools", "glslang"));
  return withPrefix(prefix, process.env);
}

export function knowsGraphs(env: Environment): boolean {
  const options = { input: "OpCapability GraphARM", env };
  return spawnSync("spirv-as", ["-", "-o", "-"], options).status === 0;
}

export function ensureRustComponent(component: "rustfmt" | "clippy"): void {
  const isPresent = () => output("cargo", [component.replace("rust", ""), "--version"]);
  if (!isPresent()) addWithRustup("component", component);
  if (!isPresent()) throw new Refusal(`Run \`rustup component add ${component}\`, then try again.`);
}

function withWasmRust(): Environment {
  if (hasTarget(process.env)) return process.env;

  const prefix = path.join(cache, "toolchain");
  const cached = withPrefix(prefix, process.env);
  if (hasTarget(cached)) return cached;

  addWithRustup("target", target);
  if (hasTarget(process.env)) return process.env;

  const packages = [...pinned("rust"), `rust-std-${target}=${versions.rust}`];
  installFromConda(prefix, packages, " (1.9 GB)");
  if (hasTarget(cached)) return cached;

  throw new Refusal(
    `Passlens needs a Rust that compiles to ${target}. Do one of these, then try again:\n` +
      `  - install Rust from https://rustup.rs and run \`rustup target add ${target}\`\n` +
      "  - put micromamba, mamba or conda on PATH, to get one from conda-forge",
  );
}

function hasTarget(env: Environment): boolean {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", target], env);
  return libraries !== undefined && existsSync(libraries);
}

/** It does nothing on a machine without rustup. */
function addWithRustup(kind: "target" | "component", name: string): void {
  if (!find(["rustup"])) return;
  announce(`Installing ${name} with rustup`);
  const env = { ...rustupPatience, ...process.env };
  attempt("rustup", [kind, "add", name], { env, timeout: rustupTimeLimit });
}

/** From PATH, or else from conda-forge, or else compiled from its own lock file. */
function withTool(name: "mdbook" | "wasm-pack", env: Environment): Environment {
  if (find([name], env)) return env;
  const prefix = path.join(cache, `${name}-${versions[name]}`);
  const withIt = withPrefix(prefix, env);
  if (!find([name], withIt)) installFromConda(prefix, pinned(name));
  if (!find([name], withIt)) {
    announce(`Compiling ${name} ${versions[name]} into ${prefix} (a few minutes, once)`);
    const args = [
      "install",
      name,
      "--locked",
      "--version",
      versions[name],
      "--debug",
      "--root",
      prefix,
    ];
    run("cargo", args, { env: { ...process.env, CARGO_PROFILE_DEV_DEBUG: "false" } });
  }
  return withIt;
}

/** It does nothing on a machine without conda. */
function installFromConda(prefix: string, packages: string[], size = ""): void {
  const conda = find(["micromamba", "mamba", "conda"]);
  if (!conda) return;
  announce(`Installing ${packages.join(", ")} from conda-forge into ${prefix}${size}`);
  const channel = ["--override-channels", "-c", "conda-forge"];
  attempt(conda, ["create", "-q", "-y", "-p", prefix, ...channel, ...packages]);
}

function pinned(...names: (keyof typeof versions)[]): string[] {
  return names.map((name) => `${name}=${versions[name]}`);
}

/** On Windows, conda puts programs under `Library`. */
function withPrefix(prefix: string, env: Environment): Environment {
  const withBin = withFirstOnPath(path.join(prefix, "bin"), env);
  const isWindows = process.platform === "win32";
  return isWindows ? withFirstOnPath(path.join(prefix, "Library", "bin"), withBin) : withBin;
}
