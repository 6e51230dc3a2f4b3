// What the interpreter finds: a verdict for each pass, and for each function of two texts.

import { batch, signal } from "@preact/signals";
import { resource } from "../../controller/resource";
import type { Range, Verdict } from "../../engine/protocol";
import { chosenCall, chosenRange, engine, engines, functionName, functions } from "./controller";
import { hasModules, isOutcomeOld, layout, mode, openFunction, outcome } from "./controller";
import { overlayKind, readings, running, tab } from "./controller";
import { lastTallies } from "./tallies";

const oneStep = { from: 0, to: 1 };

/** For each row's key, and under "whole" for all rows, about the function on screen. */
export const verdicts = signal(new Map<number | "whole", Verdict>());

resource(async (signal) => {
  const [name, ran] = [functionName.value, outcome.value?.ran];
  verdicts.value = new Map();
  // A check can take seconds, and the counts should not wait behind it.
  if (name === undefined || !ran || isOutcomeOld.value || lastTallies.pending.value) return;
  const steps = ran.map(({ key }, from) => [key, { from, to: from + 1 }] as const);
  for (const [key, range] of [["whole", { from: 0, to: ran.length }] as const, ...steps]) {
    await engines.passes.idle();
    const verdict = await engines.passes.call("check", [name, range], signal);
    if (verdict) verdicts.value = new Map(verdicts.peek()).set(key, verdict);
  }
});

/** For the functions of two texts, by name. */
export const functionVerdicts = signal(new Map<string, Verdict>());

resource(async (signal) => {
  // A verdict on the texts before an edit says nothing of those after it.
  const isCurrent = mode.value === "compare" && !readings.pending.value && hasModules.value;
  const list = isCurrent ? (functions.value?.list ?? []) : [];
  // A function that looks the same may reach a global that does not, so it is asked about too.
  const inTurn = list.toSorted((a, b) => Number(a.status === "same") - Number(b.status === "same"));
  const waiting = new Set(inTurn.map(({ name }) => name));
  functionVerdicts.value = new Map();
  for (;;) {
    await engines.compare.idle();
    // The function on screen goes first.
    const name = [functionName.peek(), waiting.values().next().value].find(
      (each) => each !== undefined && waiting.delete(each),
    );
    if (name === undefined) return;
    const verdict = await engines.compare.call("check", [name, oneStep], signal);
    if (verdict) functionVerdicts.value = new Map(functionVerdicts.peek()).set(name, verdict);
  }
});

/** Runs these rows, on the input on which they differ if there is one. */
export async function showRun(
  range: Range | undefined,
  example: Verdict["example"],
): Promise<void> {
  // The example has the function's name before the steps, which may not be that of its entry.
  const name = example && (await engine().call("choose", [example[0], range ?? oneStep]));
  batch(() => {
    chosenRange.value = range;
    if (example && name !== undefined) {
      chosenCall.value = { ...example[1], function: name };
      openFunction(name);
    } else if (!layout.value || tab.value === "calls") tab.value = "diff";
    overlayKind.value = undefined;
    running.value = true;
  });
}
