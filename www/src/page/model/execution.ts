// What the interpreter finds: a verdict for each step, and the run that the user asked for.

import { batch, computed, signal } from "@preact/signals";
import type { Call, Range, Verdict } from "../../engine/protocol";
import { chosenCall, chosenRange, openFunction, overlayKind, running, tab } from "./input";
import { resource } from "./resource";
import { activity, crash, drawing, engine, functionName, isOutcomeOld } from "./results";
import { lastTallies, layout, outcome } from "./results";

/** For each row's key, and under "whole" for all rows, about the function on screen. */
export const verdicts = signal(new Map<number | "whole", Verdict>());

resource(async (signal) => {
  const [name, ran] = [functionName.value, outcome.value?.ran];
  verdicts.value = new Map();
  // A check can take seconds, and the counts should not wait behind it.
  if (name === undefined || !ran || isOutcomeOld.value || lastTallies.pending.value) return;
  const steps = ran.map(({ key }, from) => [key, { from, to: from + 1 }] as const);
  for (const [key, range] of [["whole", { from: 0, to: ran.length }] as const, ...steps]) {
    await engine.idle();
    const verdict = await engine.call("check", [name, range], signal);
    if (verdict) verdicts.value = new Map(verdicts.peek()).set(key, verdict);
  }
});

export const trial = resource((signal) => {
  const [scene, chosen] = [drawing.value?.scene, chosenCall.value];
  if (!running.value || !scene || tab.value === "calls") return undefined;
  const name = functionName.peek();
  const isForThis = chosen !== undefined && chosen.function === name;
  const call: Call = isForThis ? chosen : { arguments: undefined, seed: 0 };
  const executed = engine.call("execute", [scene.id, call], signal);
  return executed.then((found) => found && { ...found, name });
});

/** The trial, unless the arguments, the text or the passes have changed since. */
export const currentTrial = computed(() => {
  const isOld = trial.pending.value || activity.value !== undefined || crash.value !== undefined;
  return isOld ? undefined : trial.value;
});

/** Runs these rows, on the input on which they differ if there is one. */
export function showRun(range: Range | undefined, example: Verdict["example"]): void {
  batch(() => {
    chosenRange.value = range;
    if (example) {
      chosenCall.value = { ...example[1], function: example[0] };
      openFunction(example[0]);
    } else if (!layout.value || tab.value === "calls") tab.value = "diff";
    overlayKind.value = undefined;
    running.value = true;
  });
}
