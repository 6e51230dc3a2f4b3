// Runs programs for the other tools, without a shell.

import path from "node:path";
import spawn from "cross-spawn";
import which from "which";

export const root = path.resolve(import.meta.dirname, "../..");

/** A failure whose message says all that the user needs, so no stack is shown. */
export class Refusal extends Error {}

export type Environment = Record<string, string | undefined>;

interface Options {
  env?: Environment;
  timeout?: number;
  stdio?: ["inherit", number, "inherit"];
}

/** Runs a program in the project's root with its output shown, and tells whether it succeeded. */
export function attempt(program: string, args: string[], options: Options = {}): boolean {
  const { error, status } = spawn.sync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (error) console.error(`${program}: ${error.message}`);
  return status === 0;
}

export function run(program: string, args: string[], options: Options = {}): void {
  if (!attempt(program, args, options)) throw new Refusal(`Failed: ${program} ${args.join(" ")}`);
}

/**
 * Starts a program that goes on beside the next ones, with only its errors shown. Whoever needs its
 * work must check for that.
 */
export function inBackground(program: string, args: string[], env?: Environment): Promise<void> {
  const child = spawn(program, args, { cwd: root, env, stdio: ["ignore", "ignore", "inherit"] });
  return new Promise((resolve) => child.on("error", () => resolve()).on("close", () => resolve()));
}

/** What a program prints, or nothing if it is missing or fails. */
export function output(program: string, args: string[], env?: Environment): string | undefined {
  const { status, stdout } = spawn.sync(program, args, { cwd: root, encoding: "utf8", env });
  return status === 0 ? stdout.trim() : undefined;
}

/** The first of these programs that is on PATH or, for a whole path, that exists. */
export function find(names: string[], env: Environment = process.env): string | undefined {
  const found = names.map((name) => which.sync(name, { nothrow: true, path: env[pathKey(env)] }));
  return found.find((location) => location !== null);
}

export function withFirstOnPath(folder: string, env: Environment): Environment {
  const key = pathKey(env);
  return { ...env, [key]: [folder, env[key]].join(path.delimiter) };
}

export function announce(message: string): void {
  console.log(`\n==> ${message}`);
}

/** Windows spells it "Path". */
function pathKey(env: Environment): string {
  return Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
}
