// How long a small rewrite takes to get its verdict in WebAssembly: reading, test, proof and replay.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { newSession, proverFile } from "./engine";
import { rounded } from "./figures";
import { smallFunctions, withFlag } from "./rewrites";

const count = 200;

export async function measureCheck(): Promise<void> {
  const { initSync, prove } = await import("../../web/pkg/passlens_prover.js");
  initSync({ module: readFileSync(proverFile) });
  const sources = smallFunctions(count, [8, 16, 32, 64]);
  const passes = ["-S", "-passes=instcombine<no-verify-fixpoint>"];
  const optimised = execFileSync("opt-22", passes, { input: sources.join(""), encoding: "utf8" });
  const targets = optimised.match(/^define.*?^}\n/gms) ?? [];
  const declarations = optimised.match(/^(declare|attributes) .*\n/gm)?.join("") ?? "";

  const [session, times] = [await newSession(), new Map<string, number[]>([["all", []]])];
  for (const [index, target] of targets.entries()) {
    const after = (index % 3 === 0 ? withFlag(target) : target) + declarations;
    const start = performance.now();
    session.compare(String(sources[index]), after);
    const verdict = session.report({ check: true }, prove).functions[0]?.check?.verdict;
    const time = performance.now() - start;
    for (const row of verdict ? ["all", verdict] : [])
      times.set(row, [...(times.get(row) ?? []), time]);
  }
  console.table(Object.fromEntries([...times].map(([row, each]) => [row, spread(each)])));
}

function spread(times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => rounded(sorted[Math.round(share * (sorted.length - 1))] ?? NaN);
  return {
    rewrites: times.length,
    "10% ms": at(0.1),
    "median ms": at(0.5),
    "90% ms": at(0.9),
    "most ms": at(1),
  };
}
