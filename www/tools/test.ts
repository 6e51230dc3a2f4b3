// Runs every check, whatever the earlier ones found, and sums them up.

import { buildApi, buildEngine, buildSite } from "./build";
import { announce, Refusal, run } from "./shell";
import { ensureSystemPackages } from "./system";
import {
  ensureRustLinters,
  knowsGraphs,
  wasmEnvironment,
  withSpirvTools,
  withWasmPack,
} from "./toolchain";

/** Runs the checks with these names, or all of them. */
export async function test(names: string[]): Promise<void> {
  ensureRustLinters();
  const env = withWasmPack(wasmEnvironment());
  const oracles = withSpirvTools();
  ensureSystemPackages(oracles);
  const skipped = knowsGraphs(oracles) ? "" : " -- --skip with_recent_spirv_tools";
  const command = (line: string, environment = process.env) => {
    const [program = "", ...args] = line.split(" ");
    return () => run(program, args, { env: environment });
  };

  const checks: Record<string, () => void | Promise<void>> = {
    // First, because ESLint and tsc read the types that it generates.
    build: async () => {
      buildEngine("wasm", env);
      await buildSite();
      buildApi();
    },
    rustfmt: command("cargo fmt --all --check"),
    clippy: command("cargo clippy --locked --workspace --all-targets -- -D warnings"),
    prettier: command("prettier --check ."),
    eslint: command("eslint --max-warnings 0 ."),
    tsc: command("tsc"),
    cargo: command(`cargo test --locked --workspace --no-fail-fast${skipped}`),
    wasm: command("wasm-pack test --headless --chrome --mode no-install web", env),
    browser: command("playwright test --config tests/browser --project browser"),
    install: command("playwright test --config tests/browser --project install"),
  };
  const known = Object.keys(checks);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown)
    throw new Refusal(`There is no check "${unknown}". Choose from ${known.join(", ")}.`);

  const results = [];
  for (const [name, check] of Object.entries(checks)) {
    if (names.length > 0 && !names.includes(name)) continue;
    announce(`Check: ${name}`);
    const start = performance.now();
    results.push({ name, passed: await passes(check), time: performance.now() - start });
  }

  announce("Summary");
  for (const { name, passed, time } of results) {
    console.log(`  ${passed ? "pass" : "FAIL"}  ${name.padEnd(9)} ${(time / 1000).toFixed(0)} s`);
  }
  if (skipped && results.some(({ name }) => name === "cargo")) {
    console.log(
      "  skip  spirv-val on graphs: this SPIRV-Tools is too old. conda-forge has a newer one.",
    );
  }
  const failed = results.filter(({ passed }) => !passed).length;
  if (failed > 0) throw new Refusal(`${failed} of ${results.length} checks failed.`);
  console.log(`\nAll ${results.length} checks passed.`);
}

async function passes(check: () => void | Promise<void>): Promise<boolean> {
  try {
    await check();
    return true;
  } catch (error) {
    console.error(error instanceof Refusal ? error.message : error);
    return false;
  }
}
