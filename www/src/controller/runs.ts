// A second run, of another log or another pipeline, and where each function parts from it.

import { computed } from "@preact/signals-core";
import { readLog } from "../engine/log";
import type { Parting } from "../engine/protocol";
import type { Choices, Mode } from "./choices";
import { resource } from "./resource";
import type { Sessions } from "./sessions";
import type { Timelines } from "./timelines";

export type Runs = ReturnType<typeof createRuns>;

export function createRuns(
  { mode, showsLog, options, secondShownLog, secondPasses }: Choices,
  { engines, seconds, query }: Sessions,
  { timeline, isRenewing, moduleKey, isOutcomeOld, logProgress, hasNoRun }: Timelines,
) {
  const secondLogSummary = query(async (signal) => {
    const log = secondShownLog.value;
    await engines.log.call("dropSecond", [], signal);
    await seconds.log.call("closeLog", [], signal);
    return log && readLog(seconds.log, log, signal, (at) => (logProgress.value = at));
  });

  const secondOutcome = resource((signal) => {
    const passes = secondPasses.value;
    if (passes === undefined || !moduleKey.value) return undefined;
    // What leaves passes out is about those of the first pipeline.
    const { functions, verifyEach, honourOptnone } = options.value;
    const settings = { functions, verifyEach, honourOptnone, skip: [] };
    return seconds.passes
      .call("shareInput", [engines.passes.handle], signal)
      .then(() => seconds.passes.run(passes, settings, signal, () => undefined));
  });

  /** The session of the second run, if the mode on screen has one. */
  const second = computed(() => {
    const of = mode.value;
    if (showsLog.value) return secondShownLog.value && seconds.log;
    const hasTwo = of === "passes" && secondPasses.value !== undefined && !hasNoRun.value;
    return hasTwo ? seconds.passes : undefined;
  });

  const isSecondPending = computed(() => {
    if (!second.value) return false;
    if (showsLog.value) return secondLogSummary.pending.value;
    return secondOutcome.pending.value || isOutcomeOld.value;
  });

  const compared = resource<{ mode: Mode; list: Parting[] }>((signal, previous) => {
    const [of, session] = [mode.value, second.value];
    if (session && isRenewing.value) return previous;
    if (!session || !timeline.value) return undefined;
    // The picture stays while a pipeline is edited.
    if (isSecondPending.value) return of !== "log" ? previous : undefined;
    const result = showsLog.value ? secondLogSummary.value : secondOutcome.value;
    if (!result || result.problem) return undefined;
    const found = engines[of].call("compareWith", [session.handle], signal);
    return found.then((list) => ({ mode: of, list }));
  });

  /** Those that part come first. */
  const partings = computed(() =>
    second.value && compared.value?.mode === mode.value ? compared.value.list : undefined,
  );
  const isComparingRuns = computed(() => isSecondPending.value || compared.pending.value);

  return { secondLogSummary, secondOutcome, second, partings, isComparingRuns };
}
