// Finds or installs the system packages that only the tests need: browsers, oracles and MkDocs.

import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { announce, find, inBackground, output, Refusal, withFirstOnPath } from "./shell";
import type { Environment } from "./shell";
import { cache } from "./toolchain";

const chromes = [
  ...["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** Without a window's own user interface, each test starts in about half the time. */
const headlessChromes = ["chromium-headless-shell", "chrome-headless-shell", ...chromes];

const firefoxes = [
  ...["firefox-esr", "firefox"],
  "/Applications/Firefox.app/Contents/MacOS/firefox",
  "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
];

/** Each Debian package, and the programs of which one shows that it is there. */
const packages = {
  chromium: chromes,
  "chromium-headless-shell": headlessChromes,
  "chromium-driver": ["chromedriver"],
  "firefox-esr": firefoxes,
  graphviz: ["dot"],
  mkdocs: ["mkdocs"],
  z3: ["z3"],
  "librsvg2-bin": ["rsvg-convert"],
  "llvm-22": ["opt-22"],
  "llvm-22-runtime": ["lli-22"],
  "clang-22": ["clang-22"],
  "lld-22": ["wasm-ld-22"],
  "mlir-22-tools": ["mlir-opt-22"],
  binaryen: ["wasm-opt"],
  gcc: ["gcc"],
  "g++": ["c++"],
  "llvm-14": ["llvm-as-14"],
  "spirv-tools": ["spirv-val"],
  "glslang-tools": ["glslangValidator"],
};

export type Package = keyof typeof packages;

/** The programs of LLVM that tests call by Debian's names, such as `opt-22`. */
const llvmPrograms = {
  22: ["clang", "llc", "lli", "llvm-as", "llvm-dis", "llvm-extract", "mlir-opt", "opt"],
  14: ["llvm-as", "llvm-dis"],
};

export function findBrowser(): string | undefined {
  return find(chromes);
}

export function findHeadlessBrowser(): string | undefined {
  return find(headlessChromes);
}

export function findFirefox(): string | undefined {
  return find(firefoxes);
}

/** Homebrew and MacPorts keep LLVM off PATH, or under other names. This links it under Debian's. */
export function withLlvmLinks(env: Environment): Environment {
  if (process.platform !== "darwin") return env;
  const folder = path.join(cache, "llvm");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [version, programs] of Object.entries(llvmPrograms)) {
    const homes = ["/opt/homebrew", "/usr/local"].flatMap((brew) => [
      `${brew}/opt/llvm@${version}/bin`,
      `${brew}/opt/llvm/bin`,
    ]);
    const home = [...homes, `/opt/local/libexec/llvm-${version}/bin`].find((candidate) =>
      output(`${candidate}/llvm-config`, ["--version"])?.startsWith(`${version}.`),
    );
    if (home === undefined) continue;
    for (const name of programs) symlinkSync(`${home}/${name}`, `${folder}/${name}-${version}`);
  }
  return withFirstOnPath(folder, env);
}

/** Starts apt on those that are missing, where it may. */
export function installPackages(wanted: Package[], env: Environment): Promise<void> {
  const names = missing(wanted, env);
  const isRoot = process.getuid?.() === 0;
  const mayInstall = () => find(["apt-get"]) && (isRoot || output("sudo", ["-n", "true"]) === "");
  if (names.length === 0 || !mayInstall()) return Promise.resolve();

  announce(`Installing ${names.join(", ")} with apt`);
  // One process, so that it goes on while this one waits for a build.
  const script = 'apt-get -qq update; apt-get -qq install -y --no-install-recommends "$@"';
  const command = ["DEBIAN_FRONTEND=noninteractive", "sh", "-c", script, "sh", ...names];
  return isRoot ? inBackground("env", command) : inBackground("sudo", ["-n", "env", ...command]);
}

export function requirePackages(wanted: Package[], env: Environment): void {
  const names = missing(wanted, env);
  if (names.length === 0) return;
  throw new Refusal(
    `This check needs these on PATH: ${names.map((name) => packages[name][0]).join(", ")}.\n` +
      "On Debian, run this and try again:\n" +
      `  sudo apt-get update && sudo apt-get install ${names.join(" ")}\n` +
      "If apt lacks an LLVM version, add its repository from https://apt.llvm.org first.\n" +
      "On macOS, install them with Homebrew; llvm@22 and llvm@14 are found where it keeps them.",
  );
}

function missing(wanted: Package[], env: Environment): Package[] {
  return [...new Set(wanted)].filter((name) => !find(packages[name], env));
}
