// What clang makes of a small C++ file.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";

const folder = path.resolve(import.meta.dirname, "../programs");
export const source = readFileSync(path.join(folder, "pixels.cpp"));

function clang(flags: string[]) {
  const line = ["-S", "-emit-llvm", "-o", "-", ...flags, "pixels.cpp"];
  const result = spawnSync("clang-22", line, { cwd: folder, maxBuffer: 2 ** 28 });
  if (result.status !== 0) throw new Error(String(result.error ?? result.stderr));
  return result;
}

export function ir(...flags: string[]): Buffer {
  return clang(flags).stdout;
}

export function log(...flags: string[]): Buffer {
  return clang(["-O2", "-mllvm", "-print-changed", ...flags]).stderr;
}

export const withLines = ["-g", "-mllvm", "-print-inst-debug-locs"];
