// Runs both versions of the function on screen.

import { computed } from "@preact/signals-core";
import type { Choices } from "./choices";
import { resource } from "./resource";
import type { Sessions } from "./sessions";
import type { Subject } from "./subject";
import type { Timelines } from "./timelines";

export type Trials = ReturnType<typeof createTrial>;

export function createTrial(
  { running, chosenCall, tab }: Choices,
  { engine, crash }: Sessions,
  { hasModules }: Timelines,
  { drawing, functionName, isOutsideShown, activity }: Subject,
) {
  const canRun = computed(() => hasModules.value && !isOutsideShown.value && tab.value !== "calls");
  const isRunning = computed(() => running.value && canRun.value);

  const trial = resource((signal) => {
    const [scene, chosen] = [drawing.value?.scene, chosenCall.value];
    if (!isRunning.value || !scene) return undefined;
    const name = functionName.peek();
    const input = chosen?.function === name ? chosen : undefined;
    const call = { arguments: input?.arguments, seed: input?.seed ?? 0 };
    const executed = engine().call("execute", [scene.id, call], signal);
    return executed.then((found) => found && { ...found, name });
  });

  /** The trial, unless the arguments, the text or the passes have changed since. */
  const currentTrial = computed(() => {
    const isOld = trial.pending.value || activity.value !== undefined || crash.value !== undefined;
    return isOld ? undefined : trial.value;
  });

  return { canRun, isRunning, trial, currentTrial };
}
