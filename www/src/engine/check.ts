// Gets verdicts: the test's from the engine, and then the final one with the help of the prover.

import { ignoreAbandoned } from "./client";
import type { Engine } from "./client";
import type { Range, Verdict } from "./protocol";
import { withProver } from "./prover";

/** Whether some steps kept what a function does. */
export interface Question {
  name: string;
  range: Range;
}

/** How far the tests may run ahead of the proofs. The engine keeps each until its proof comes. */
const mostOpen = 16;

/** Reports each verdict as it comes, and a provisional one again when it is final. */
export async function checkAll<Asked extends Question>(
  engine: Engine,
  questions: Iterable<Asked>,
  signal: AbortSignal,
  report: (verdict: Verdict, question: Asked) => void,
): Promise<void> {
  const open: Promise<void>[] = [];
  for (const question of questions) {
    await engine.idle();
    const tested = await engine.call("test", [question.name, question.range], signal);
    if (tested) report(tested, question);
    if (!tested?.provisional) continue;
    // One proof at a time waits for the prover, so that other questions get their turn too.
    const earlier = open.at(-1) ?? Promise.resolve();
    const concluded = earlier.then(() => conclude(engine, question, signal));
    open.push(concluded.then((verdict) => verdict && report(verdict, question), ignoreAbandoned));
    if (open.length === mostOpen) await open.shift();
  }
  await open.at(-1);
}

function conclude(engine: Engine, { name, range }: Question, signal: AbortSignal) {
  return withProver(async (prove) => {
    const obligation = await engine.call("obligation", [name, range], signal);
    // Someone else has asked the same meanwhile.
    if (!obligation) return engine.call("test", [name, range], signal);
    return engine.call("conclude", [name, range, await prove(obligation, signal)], signal);
  });
}
