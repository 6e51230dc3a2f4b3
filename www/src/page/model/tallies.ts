// What each step did to the function on screen, in numbers. Each takes a diff, so they come last.

import { computed, signal } from "@preact/signals";
import { resource } from "../../controller/resource";
import type { Tally } from "../../engine/protocol";
import { configuration, engines, functionName, logRows, moduleKey } from "./controller";
import { isOutcomeOld, outside, shownRun } from "./controller";

export interface Count {
  /** Nothing if the function did not change. */
  tally: Tally | undefined;
  /** Then, whether something outside the functions did. */
  changesOutside: boolean;
}

const outsideName = computed(() => outside.value?.name);

/** For each row's key, and under "whole" for all rows. */
export const lastTallies = resource(async (signal) => {
  const [name, ran, module] = [functionName.value, shownRun.value?.ran, moduleKey.peek()];
  const other = outsideName.value;
  if (name === undefined || !ran || !configuration.value) return;
  // A run that is not over leaves no idle moment between the rows, so it waits for all of them.
  const isPreview = isOutcomeOld.peek();
  const count = async (from: number, to: number): Promise<Count> => {
    if (!isPreview) await engines.passes.idle();
    const tallyOf = (entry: string) => engines.passes.call("tally", [entry, { from, to }], signal);
    const tally = await tallyOf(name);
    const changesOutside = !tally && other !== undefined && (await tallyOf(other)) !== undefined;
    return { tally, changesOutside };
  };
  const countAll = async () => {
    const found = new Map<number | "whole", Count>();
    for (const [from, { key }] of ran.entries()) found.set(key, await count(from, from + 1));
    found.set("whole", await count(0, ran.length));
    return { name, module, found };
  };
  if (!isPreview) return countAll();
  await engines.passes.idle();
  return engines.passes.hold(countAll());
});

/** Old counts may stand while a pass is toggled, but never beside another function. */
export const tallies = computed(() => {
  const { name, module, found } = lastTallies.value ?? {};
  return name === functionName.value && module === moduleKey.value ? found : undefined;
});

/** For each step of the log that changed the function. */
export const logTallies = signal(new Map<number, Tally>());

export const { pending: isCountingLog } = resource(async (signal) => {
  const [name, rows] = [functionName.peek(), logRows.value ?? []];
  logTallies.value = new Map();
  for (const { step } of rows.filter(({ changed }) => changed)) {
    await engines.log.idle();
    const range = { from: step, to: step + 1 };
    const tally = await engines.log.call("tally", [name ?? "", range], signal);
    if (tally) logTallies.value = new Map(logTallies.peek()).set(step, tally);
  }
});
