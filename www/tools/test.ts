// Runs every check, whatever the earlier ones found, and sums them up.

import { existsSync } from "node:fs";
import path from "node:path";
import { buildAll, buildEngine } from "./build";
import { addClang } from "./clang";
import { announce, Refusal, root, run } from "./shell";
import type { Environment } from "./shell";
import { installPackages, requirePackages, withLlvmLinks } from "./system";
import type { Package } from "./system";
import { ensureRustComponent, knowsGraphs, prepareTestRunner, wasmEnvironment } from "./toolchain";
import { withSpirvTools, withWasmOpt, withWasmPack } from "./toolchain";
import { takeTrouble } from "./trouble";

interface Check {
  /** What it needs of the system. They are installed while the checks before it run. */
  packages?: Package[];
  /** Gives what it had to leave out, if anything. */
  run: (env: Environment) => unknown;
}

const llvm: Package[] = ["llvm-22", "llvm-22-runtime", "clang-22"];
const compilers: Package[] = ["mlir-22-tools", "lld-22", "binaryen", "gcc", "g++"];
const spirv: Package[] = ["spirv-tools", "glslang-tools"];

const checks: Record<string, Check> = {
  // First, because most of the others use its result.
  build: { run: buildAll },
  rustfmt: { run: () => cargoLint("rustfmt", "fmt --all --check") },
  clippy: {
    packages: ["g++"],
    run: () => cargoLint("clippy", "clippy --locked --workspace --all-targets -- -D warnings"),
  },
  prettier: { run: () => command("prettier --check .") },
  eslint: { run: () => withEngineTypes("eslint --max-warnings 0 .") },
  tsc: { run: () => withEngineTypes("tsc") },
  cargo: {
    packages: [...llvm, ...spirv, ...compilers, "llvm-14", "graphviz", "z3"],
    run: cargoTests,
  },
  wasm: {
    packages: ["chromium", "chromium-driver"],
    run: () =>
      command(
        "wasm-pack test --headless --chrome --mode no-install web",
        withWasmPack(wasmEnvironment()),
      ),
  },
  browser: {
    packages: [
      ...llvm,
      ...spirv,
      ...compilers,
      "chromium-headless-shell",
      "firefox-esr",
      "mkdocs",
      "librsvg2-bin",
    ],
    run: (env) => playwright("browser", env),
  },
  install: { packages: ["chromium-headless-shell"], run: (env) => playwright("install", env) },
};

/** Runs the checks with these names, or all of them, and installs only what those need. */
export async function test(names: string[]): Promise<void> {
  const unknown = names.find((name) => !(name in checks));
  if (unknown)
    throw new Refusal(
      `There is no check "${unknown}". Choose from ${Object.keys(checks).join(", ")}.`,
    );
  const chosen = Object.entries(checks).filter(
    ([name]) => names.length === 0 || names.includes(name),
  );

  const wanted = chosen.flatMap(([, check]) => check.packages ?? []);
  const env = withLlvmLinks(
    wanted.includes("spirv-tools") ? withWasmOpt(withSpirvTools()) : process.env,
  );
  const installed = installPackages(wanted, env);
  // The engine's build leaves a core idle for most of its time.
  if (chosen.some(([name]) => name === "wasm")) void prepareTestRunner();

  const summary = [];
  let failed = 0;
  for (const [name, { packages, run }] of chosen) {
    announce(`Check: ${name}`);
    const start = performance.now();
    const time = () => `${name.padEnd(9)} ${((performance.now() - start) / 1000).toFixed(0)} s`;
    try {
      if (packages) await installed.then(() => requirePackages(packages, env));
      const skipped = await run(env);
      summary.push(`pass  ${time()}`, ...(typeof skipped === "string" ? [`skip  ${skipped}`] : []));
    } catch (error) {
      console.error(error instanceof Refusal ? error.message : error);
      summary.push(`FAIL  ${time()}`);
      failed++;
    }
    summary.push(...takeTrouble());
  }

  announce("Summary");
  for (const line of summary) console.log(`  ${line}`);
  if (failed > 0) throw new Refusal(`${failed} of ${chosen.length} checks failed.`);
  console.log(`\nAll ${chosen.length} checks passed.`);
}

function cargoLint(component: "rustfmt" | "clippy", line: string): void {
  ensureRustComponent(component);
  command(`cargo ${line}`);
}

function cargoTests(env: Environment): string | undefined {
  const isRecent = knowsGraphs(env);
  command(
    `cargo test --locked --no-fail-fast${isRecent ? "" : " -- --skip with_recent_spirv_tools"}`,
    env,
  );
  return isRecent
    ? undefined
    : "spirv-val on graphs: this SPIRV-Tools is too old. conda-forge has a newer one.";
}

/** The page's types for the engine are generated from Rust. */
function withEngineTypes(line: string): void {
  if (!existsSync(path.join(root, "web/pkg/passlens_web.d.ts"))) buildEngine("wasm-dev");
  command(line);
}

async function playwright(project: string, env: Environment): Promise<void> {
  if (!existsSync(path.join(root, "www/lib"))) await buildAll();
  addClang(path.join(root, "www/dist"));
  command(`playwright test --config tests/browser --project ${project}`, env);
}

function command(line: string, env: Environment = process.env): void {
  const [program = "", ...args] = line.split(" ");
  run(program, args, { env });
}
