// The scalar pipeline from text to text: the command, the engine in WebAssembly, and LLVM's opt.

import { spawnSync } from "node:child_process";
import path from "node:path";
import { root } from "../../www/tools/shell";
import { afterReading } from "./engine";
import { median, repeated, rounded } from "./figures";

const scalar =
  "sroa,early-cse,simplifycfg,instcombine,sccp,jump-threading,gvn,dse,adce,simplifycfg";
export const scalarForOpt = scalar.replace("instcombine", "instcombine<no-verify-fixpoint>");

export async function measurePipeline(file: string): Promise<void> {
  const opt = command("opt-22", "-S", `-passes=${scalarForOpt}`, file);
  const native = command(path.join(root, "target/release/passlens"), "opt", file, "-p", scalar);
  const milliseconds = await repeated(5, async () => {
    const start = performance.now();
    const session = await afterReading(file);
    if (session.optimised(scalar) === undefined) throw new Error("The pipeline failed.");
    const taken = performance.now() - start;
    session.free();
    return taken;
  });
  const row = (result: { milliseconds: number; megabytes?: number }) => ({
    ms: rounded(result.milliseconds),
    "of opt's time": rounded(result.milliseconds / opt.milliseconds),
    "peak MB": result.megabytes,
  });
  console.log(path.basename(file));
  console.table({ opt: row(opt), native: row(native), wasm: row({ milliseconds }) });
}

/** GNU time tells the peak memory. */
function command(...line: string[]) {
  const runs = Array.from({ length: 5 }, () => {
    const start = performance.now();
    const { status, stderr, error } = spawnSync("time", ["-f", "%M", ...line], {
      stdio: ["ignore", "ignore", "pipe"],
      encoding: "utf8",
    });
    if (status !== 0) throw error ?? new Error(stderr);
    return { time: performance.now() - start, kibibytes: Number(stderr.trim().split("\n").pop()) };
  });
  return {
    milliseconds: median(runs.map(({ time }) => time)),
    megabytes: rounded((median(runs.map(({ kibibytes }) => kibibytes)) * 1024) / 1e6),
  };
}
