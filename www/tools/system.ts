// Finds or installs the system packages that only the tests need: browsers, oracles and MkDocs.

import { announce, attempt, find, output, Refusal } from "./shell";
import type { Environment } from "./shell";

const browsers = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const firefoxes = ["firefox-esr", "firefox"];

/** Each Debian package, and the programs of which one shows that it is there. */
const packages: Record<string, string[]> = {
  chromium: browsers,
  "chromium-driver": ["chromedriver"],
  "firefox-esr": firefoxes,
  graphviz: ["dot"],
  "librsvg2-bin": ["rsvg-convert"],
  mkdocs: ["mkdocs"],
  "llvm-22": ["opt-22"],
  "llvm-22-runtime": ["lli-22"],
  "clang-22": ["clang-22"],
  "g++": ["c++"],
  "llvm-14": ["llvm-as-14"],
  "spirv-tools": ["spirv-val"],
  "glslang-tools": ["glslangValidator"],
};

export function findBrowser(): string | undefined {
  return find(browsers);
}

export function findFirefox(): string | undefined {
  return find(firefoxes);
}

export function ensureSystemPackages(env: Environment): void {
  const wanted = missing(env).map(([name]) => name);
  if (wanted.length === 0) return;

  const isRoot = process.getuid?.() === 0;
  if (find(["apt-get"]) && (isRoot || output("sudo", ["-n", "true"]) !== undefined)) {
    announce(`Installing ${wanted.join(", ")} with apt`);
    const apt = (...args: string[]) => {
      const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
      return isRoot ? attempt("env", command) : attempt("sudo", ["-n", "env", ...command]);
    };
    apt("update");
    apt("install", "-y", "--no-install-recommends", ...wanted);
  }

  const left = missing(env);
  if (left.length === 0) return;
  throw new Refusal(
    `The tests need these on PATH: ${left.map(([, programs]) => programs[0]).join(", ")}.\n` +
      "On Debian, run this and try again:\n" +
      `  sudo apt-get update && sudo apt-get install ${left.map(([name]) => name).join(" ")}\n` +
      "If apt lacks an LLVM version, add its repository from https://apt.llvm.org first.\n" +
      "Elsewhere, install them with your package manager and link them under those names.",
  );
}

function missing(env: Environment) {
  return Object.entries(packages).filter(([, programs]) => !find(programs, env));
}
