// Moving from step to step, and from function to function.

import { batch, computed } from "@preact/signals-core";
import { ignoreAbandoned } from "../engine/client";
import type { LogRow, Range } from "../engine/protocol";
import type { Choices } from "./choices";
import { resource } from "./resource";
import { rowName } from "./rows";
import type { Sessions } from "./sessions";
import type { Subject } from "./subject";
import type { Timelines } from "./timelines";

export function createSteps(
  { mode, rows, chosenRange, chooseRow, chooseFunction, tab }: Choices,
  { engine }: Sessions,
  { timeline }: Timelines,
  { functionName }: Subject,
) {
  /** The steps of a log that ran on the function on screen. */
  const logRows = resource((signal) => {
    const name = functionName.value;
    if (mode.value !== "log" || !timeline.value || name === undefined) return undefined;
    return engine().call("logRows", [name], signal);
  });

  /** The steps at which stepping stops: every pass of a pipeline, and every change in a log. */
  const stops = computed(() => {
    if (mode.value === "passes") return [...(rows.value ?? []).keys()];
    return logRows.value?.filter(({ changed }) => changed).map(({ step }) => step) ?? [];
  });

  /** The first and the last of the chosen passes, or nothing if all are shown. */
  const chosenPasses = computed(() => {
    const range = chosenRange.value;
    if (!range) return undefined;
    const names =
      mode.value === "log"
        ? within(logRows.value ?? [], range).map(({ pass }) => pass)
        : (rows.value ?? []).slice(range.from, range.to).map(rowName);
    return (names.length > 1 ? [names[0], names.at(-1)] : names).join(" … ");
  });

  /** Goes to the next or previous stop. All steps together lie between the last and the first. */
  function step(direction: 1 | -1): void {
    const { from = Infinity, to = 0 } = chosenRange.value ?? {};
    const next =
      direction > 0
        ? stops.value.find((stop) => stop >= to)
        : stops.value.findLast((stop) => stop < from);
    if (next === undefined) chosenRange.value = undefined;
    else chooseRow(next);
  }

  /** Shows another function, at the chosen steps or at what comes nearest to them for it. */
  function switchFunction(name: string): void {
    const [range, asked] = [chosenRange.value, mode.value];
    const show = (steps: Range | undefined) => {
      if (mode.value !== asked) return;
      batch(() => {
        chooseFunction(name);
        if (chosenRange.value === range) chosenRange.value = steps;
        if (tab.value === "calls") tab.value = "diff";
      });
    };
    const last = functionName.value;
    if (!range || last === undefined || name === last) show(range);
    else engine().call("stepsFor", [last, name, range]).then(show, ignoreAbandoned);
  }

  return { logRows, stops, chosenPasses, step, switchFunction };
}

function within(rows: LogRow[], { from, to }: Range): LogRow[] {
  return rows.filter(({ step }) => from <= step && step < to);
}
