// Runs programs for the other tools.

import { spawnSync } from "node:child_process";
import path from "node:path";
import which from "which";

export const root = path.resolve(import.meta.dirname, "../..");

/** A failure whose message says all that the user needs, so no stack is shown. */
export class Refusal extends Error {}

export type Environment = Record<string, string | undefined>;

interface Options {
  env?: Environment;
  timeout?: number;
}

/** Runs a program in the project's root with its output shown, and tells whether it succeeded. */
export function attempt(program: string, args: string[], options: Options = {}): boolean {
  const { error, status } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (error) console.error(`${program}: ${error.message}`);
  return status === 0;
}

export function run(program: string, args: string[], options: Options = {}): void {
  if (!attempt(program, args, options)) throw new Refusal(`Failed: ${program} ${args.join(" ")}`);
}

/** What a program prints, or nothing if it is missing or fails. */
export function output(program: string, args: string[], env?: Environment): string | undefined {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8", env });
  return status === 0 ? stdout.trim() : undefined;
}

/** The path of the first of these programs that is on PATH. */
export function find(names: string[], env: Environment = process.env): string | undefined {
  const found = names.map((name) => which.sync(name, { nothrow: true, path: env.PATH }));
  return found.find((location) => location !== null);
}

export function withFirstOnPath(folder: string, env: Environment): Environment {
  return { ...env, PATH: [folder, env.PATH].join(path.delimiter) };
}

export function announce(message: string): void {
  console.log(`\n==> ${message}`);
}
