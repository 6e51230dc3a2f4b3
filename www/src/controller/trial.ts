// Runs both versions of the function on screen.

import { computed } from "@preact/signals-core";
import type { Choices } from "./choices";
import { resource } from "./resource";
import type { Sessions } from "./sessions";
import type { Subject } from "./subject";
import type { Timelines } from "./timelines";
import type { Judgement } from "./verdict";

export type Trials = ReturnType<typeof createTrial>;

export function createTrial(
  { showsLog, running, chosenCall, tab }: Choices,
  { engine, crash }: Sessions,
  { hasModules }: Timelines,
  { drawing, functionName, isOutsideShown, activity }: Subject,
  { verdict, hasVerdict }: Judgement,
) {
  const canRun = computed(() => {
    const hasCode = showsLog.value ? hasVerdict.value : hasModules.value;
    return hasCode && !isOutsideShown.value && tab.value !== "calls";
  });
  const isRunning = computed(() => running.value && canRun.value);
  const example = computed(() => (canRun.value ? verdict.value?.example : undefined));

  /** An input on which the two differ is run unasked, so that the picture shows both paths. */
  const trial = resource((signal) => {
    const [shown, chosen, isAsked] = [drawing.value, chosenCall.value, isRunning.value];
    const [name, [caller, failing] = []] = [functionName.peek(), example.value];
    if (!shown || (!isAsked && !failing)) return undefined;
    const execute = async () => {
      const of = failing && (await engine().call("choose", [caller, shown.range], signal));
      const fallback = of === name ? failing : undefined;
      const input = isAsked && chosen?.function === name ? chosen : fallback;
      if (!input && !isAsked) return undefined;
      const call = {
        arguments: input?.arguments,
        givens: input?.givens ?? [],
        seed: input?.seed ?? 0,
      };
      const found = await engine().call("execute", [shown.scene.id, call], signal);
      return found && { ...found, name };
    };
    return execute();
  });

  /** The trial, unless the arguments, the text or the passes have changed since. */
  const currentTrial = computed(() => {
    const isOld = trial.pending.value || activity.value !== undefined || crash.value !== undefined;
    return isOld ? undefined : trial.value;
  });

  return { canRun, isRunning, trial, currentTrial };
}
