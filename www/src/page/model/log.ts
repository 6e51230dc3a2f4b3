// A pass log: streaming it to the engine, and the steps of the function on screen.

import { batch, computed, effect, signal } from "@preact/signals";
import type { LogSummary, Tally } from "../../engine/protocol";
import { readText } from "../../sharing/source";
import { chooseFunction, chooseMode, chooseRow, chosenRange, logSource, mode } from "./input";
import { selection } from "./input";
import { resource } from "./resource";
import { catalog, engine, foreignActivity, foreignSteps, functionName, query } from "./results";
import { showsMachineCode } from "./results";

/** Each piece takes the engine a few milliseconds. */
const pieceBytes = 2 ** 20;
/** A log up to this size is read at once, like any file. A larger one is streamed, as UTF-8. */
const wholeBytes = 32 * 2 ** 20;

/** From 0 to 1. */
export const logProgress = signal(0);

export function openLog(name: string, blob: Blob): void {
  batch(() => {
    chooseMode("log");
    chooseFunction(undefined);
    chosenRange.value = undefined;
    logSource.value = { name, blob };
  });
}

export const logSummary = query(async (signal): Promise<LogSummary | undefined> => {
  const [source, limit] = [logSource.value, catalog.value?.logLimit];
  logProgress.value = 0;
  if (limit === undefined) return;
  await engine.call("closeLog", [], signal);
  if (!source) return;
  const problem = source.blob.size > limit ? tooLarge(limit) : await send(source.blob, signal);
  return problem
    ? { steps: 0, functions: 0, notes: [], problem }
    : engine.call("finishLog", [], signal);
});

function tooLarge(limit: number): string {
  const advice = "-filter-print-funcs=NAME or -print-changed=quiet makes a smaller one";
  return `the log is larger than the limit of ${limit / 2 ** 20} MiB; ${advice}`;
}

/** Gives the reason if it was not all taken. */
async function send(blob: Blob, signal: AbortSignal): Promise<string | undefined> {
  const decoder = new TextDecoder();
  const isWhole = blob.size <= wholeBytes;
  const decode = async (piece: Blob) =>
    isWhole ? readText(piece) : decoder.decode(await piece.arrayBuffer(), { stream: true });
  const size = isWhole ? wholeBytes : pieceBytes;
  for (let start = 0; start < blob.size; start += size) {
    const text = await decode(blob.slice(start, start + size)).catch(() => undefined);
    if (text === undefined)
      return "the file could not be read; it may have changed since it was opened";
    const problem = await engine.call("continueLog", [text], signal);
    if (problem) return problem;
    logProgress.value = Math.min(1, (start + size) / blob.size);
  }
  return undefined;
}

export const isLoadingLog = computed(
  () => logSource.value !== undefined && logSummary.pending.value,
);

const shownLog = resource((signal) => {
  const summary = mode.value === "log" && !logSummary.pending.value ? logSummary.value : undefined;
  if (!summary || summary.problem) return undefined;
  return engine.call("showLog", [], signal).then(() => ({ count: summary.steps }));
});

effect(() => {
  if (mode.value !== "log") return;
  foreignSteps.value = shownLog.value;
  foreignActivity.value = undefined;
});

export const logRows = resource((signal) => {
  const name = functionName.value;
  return shownLog.value && name !== undefined ? engine.call("logRows", [name], signal) : undefined;
});

/** The steps among the chosen ones that changed the function on screen. */
export const chosenSteps = computed(() => {
  const { from = 0, to = Infinity } = chosenRange.value ?? {};
  return logRows.value?.filter(({ step, changed }) => changed && from <= step && step < to) ?? [];
});

effect(() => {
  const steps = chosenSteps.value;
  showsMachineCode.value = steps.length > 0 && steps.every(({ machine }) => machine);
});

// Versions in a log are read apart, so an anchor holds for one picture only.
chosenRange.subscribe(() => {
  if (mode.value === "log" && selection.value?.origin !== "history") selection.value = undefined;
  else if (selection.value?.origin === "history")
    selection.value = { ...selection.value, origin: "list" };
});

/** For each step that changed the function on screen. */
export const logTallies = signal(new Map<number, Tally>());

resource(async (signal) => {
  const [name, rows] = [functionName.peek(), logRows.value ?? []];
  logTallies.value = new Map();
  for (const { step } of rows.filter(({ changed }) => changed)) {
    await engine.idle();
    const tally = await engine.call("tally", [name ?? "", { from: step, to: step + 1 }], signal);
    if (tally) logTallies.value = new Map(logTallies.peek()).set(step, tally);
  }
});

/** Goes to the next or previous step that changed the function. The whole log lies past both ends. */
export function stepThroughLog(direction: 1 | -1): void {
  const steps = logRows.value?.filter(({ changed }) => changed).map(({ step }) => step) ?? [];
  const { from = Infinity, to = 0 } = chosenRange.value ?? {};
  const next =
    direction > 0 ? steps.find((step) => step >= to) : steps.findLast((step) => step < from);
  if (next === undefined) chosenRange.value = undefined;
  else chooseRow(next);
}
