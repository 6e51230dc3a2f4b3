// Moving from step to step, and from function to function.

import { batch, computed } from "@preact/signals-core";
import { ignoreAbandoned, ignoreRefusal } from "../engine/client";
import type { LogRow, Range } from "../engine/protocol";
import type { Choices } from "./choices";
import { resource } from "./resource";
import { rowName } from "./rows";
import type { Runs } from "./runs";
import type { Sessions } from "./sessions";
import type { Subject } from "./subject";
import type { Timelines } from "./timelines";

export type Steps = ReturnType<typeof createSteps>;

export function createSteps(
  { mode, showsLog, rows, chosenRange, chooseRow, chooseFunction, chosenPositions, tab }: Choices,
  { engine }: Sessions,
  { timeline, isRenewing, hasNoRun, textLanguage }: Timelines,
  { second }: Runs,
  { functionName, subject, parting, against, drawing }: Subject,
) {
  /** The steps of a log that ran on the function on screen. */
  const logRows = resource<LogRow[]>((signal, previous) => {
    const name = functionName.value;
    if (isRenewing.value) return previous;
    if (!showsLog.value || !timeline.value || name === undefined) return undefined;
    return engine().call("logRows", [name], signal);
  });

  /** The language on screen, if we have no passes and no verdicts for it. */
  const onlyDrawn = computed(() => {
    if (!showsLog.value) return textLanguage.value;
    const [range, all] = [subject.value?.range, logRows.value ?? []];
    const shown = range && !against.value ? within(all, range) : [];
    const deciding = shown.length > 0 ? shown : all;
    return deciding.every((row) => row.onlyDrawn) ? deciding.at(-1)?.onlyDrawn : undefined;
  });

  /** The steps of either run that ran on it. */
  const runRows = resource((signal) => {
    const [[first, other] = [], session] = [parting.value?.names, second.value];
    if (first === undefined || other === undefined || !session) return undefined;
    return Promise.all([
      engine().call("logRows", [first], signal),
      session.call("logRows", [other], signal),
    ]);
  });
  /** The position in either run, if the picture is of both. */
  const runPositions = computed<[number, number] | undefined>(() => {
    const range = subject.value?.range;
    return range && against.value?.second ? [range.from, range.to] : undefined;
  });

  /** The steps at which stepping stops: every pass of a pipeline, and every change in a log. */
  const stops = computed(() => {
    if (hasNoRun.value) return [];
    if (mode.value === "passes") return [...(rows.value ?? []).keys()];
    return logRows.value?.filter(({ changed }) => changed).map(({ step }) => step) ?? [];
  });

  // Whoever looks at one step is likely to go on to the next.
  resource(async (signal) => {
    const [shown, name] = [drawing.value?.range, functionName.peek()];
    if (!shown || shown.against || shown.to !== shown.from + 1 || name === undefined) return;
    const from = stops.value.find((stop) => stop >= shown.to);
    if (from === undefined) return;
    const session = engine();
    await session.idle();
    await session.call("prepare", [name, { from, to: from + 1 }], signal).catch(ignoreRefusal);
  });

  /** The first and the last of the chosen passes, or nothing if all are shown. */
  const chosenPasses = computed(() => {
    if (against.value?.earlier) return "Against the run before";
    if (runPositions.value) {
      const passes = runPositions.value.map(
        (at, side) => rowBefore(runRows.value?.[side] ?? [], at)?.pass ?? "start",
      );
      return `${[...new Set(passes)].join(" | ")}, in two runs`;
    }
    const range = chosenRange.value;
    if (!range || hasNoRun.value) return undefined;
    const names = showsLog.value
      ? within(logRows.value ?? [], range).map(({ pass }) => pass)
      : (rows.value ?? []).slice(range.from, range.to).map(rowName);
    return (names.length > 1 ? [names[0], names.at(-1)] : names).join(" … ");
  });

  /** Goes to the next or previous stop. All steps together lie between the last and the first. */
  function step(direction: 1 | -1): void {
    if (runPositions.value && !against.value?.earlier) {
      stepBothRuns(runPositions.value, direction);
      return;
    }
    const { from = Infinity, to = 0 } = chosenRange.value ?? {};
    const next =
      direction > 0
        ? stops.value.find((stop) => stop >= to)
        : stops.value.findLast((stop) => stop < from);
    if (next === undefined) chosenRange.value = undefined;
    else chooseRow(next);
  }

  /** Each goes to its next or previous change. */
  function stepBothRuns([first, other]: [number, number], direction: 1 | -1): void {
    const move = (position: number, rows: LogRow[] = []) => {
      const ends = rows.filter(({ changed }) => changed).map(({ step }) => step + 1);
      if (direction > 0) return ends.find((end) => end > position) ?? position;
      return ends.findLast((end) => end < position) ?? 0;
    };
    chosenPositions.value = [move(first, runRows.value?.[0]), move(other, runRows.value?.[1])];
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

  return {
    logRows,
    onlyDrawn,
    runRows,
    runPositions,
    stops,
    chosenPasses,
    step,
    switchFunction,
  };
}

/** The last step that ran before a position. */
export function rowBefore(rows: LogRow[], position: number): LogRow | undefined {
  return rows.findLast(({ step }) => step < position);
}

function within(rows: LogRow[], { from, to }: Range): LogRow[] {
  return rows.filter(({ step }) => from <= step && step < to);
}
