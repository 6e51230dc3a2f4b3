// A pass log: streaming it to the engine, and the steps of the function on screen.

import { batch, computed, effect, signal } from "@preact/signals";
import { mostLogBytes } from "../../drafts/draft";
import type { Log } from "../../drafts/draft";
import { swapper } from "../../editor/undo";
import { ignoreAbandoned } from "../../engine/client";
import type { Engine } from "../../engine/client";
import { readLog, unreadable } from "../../engine/log";
import type { Tally } from "../../engine/protocol";
import { readText } from "../../sharing/source";
import { chooseFunction, chooseMode, chooseRow, chosenFunction, chosenRange } from "./input";
import { logSource, mode, selection } from "./input";
import { resource } from "./resource";
import { engine, foreignActivity, foreignSteps, functionName, query } from "./results";
import { undo } from "./undo";

/** A log of this size is read in a moment. */
const quickBytes = 2 ** 20;

/** From 0 to 1. */
export const logProgress = signal(0);
/** A log that is being tried. The open one stays until this is known to be good. */
export const offeredLog = signal<Log>();
export const refusedLog = signal<Log & { problem: string }>();

let offer = new AbortController();
/** The latest log, if it took the place of another. */
let replacement: Log | undefined;

export function openLog(log: Log): void {
  withdrawOffer();
  chooseMode("log");
  offeredLog.value = log;
  consider(log, offer.signal).catch((error: unknown) => {
    if (offeredLog.value === log) offeredLog.value = undefined;
    ignoreAbandoned(error);
  });
}

export function withdrawOffer(): void {
  offer.abort();
  offer = new AbortController();
  offeredLog.value = refusedLog.value = undefined;
}

export function closeLog(): void {
  replaceLog(`closing ${logSource.value?.name ?? "the log"}`, undefined);
}

/** Stops the reading of the log, and goes back to the one that it replaced. */
export function cancelLog(): void {
  if (replacement !== undefined && replacement === logSource.value) undo.log.steps.undo();
  else closeLog();
}

export function resetLog(log: Log | undefined): void {
  withdrawOffer();
  logSource.value = log;
}

async function consider(log: Log, signal: AbortSignal): Promise<void> {
  const kept = await inMemory(log);
  const problem = kept ? await tryOut(kept, signal) : unreadable;
  if (signal.aborted) return;
  batch(() => {
    offeredLog.value = undefined;
    if (problem) refusedLog.value = { ...log, problem };
    else replaceLog(`opening ${log.name}`, kept);
  });
}

/** A file cannot be read once the compiler has written it again, and the draft and undo need it. */
async function inMemory({ name, blob }: Log): Promise<Log | undefined> {
  if (blob.size > mostLogBytes) return { name, blob };
  const bytes = await blob.arrayBuffer().catch(() => undefined);
  if (!bytes) return undefined;
  const copy = new Blob([bytes]);
  return { name, blob: copy, text: copy.size <= quickBytes ? await readText(copy) : undefined };
}

/** Gives the reason if the engine refuses it. A session holds one log, so this takes another. */
async function tryOut({ blob }: Log, signal: AbortSignal): Promise<string | undefined> {
  // With no log to lose, a large one is not worth reading twice.
  if (!logSource.value && blob.size > quickBytes) return undefined;
  const session = engine.sibling();
  try {
    return (await read(session, blob, signal)).problem;
  } finally {
    session.close();
  }
}

function replaceLog(label: string, log: Log | undefined): void {
  replacement = logSource.value && log;
  if (logSource.value) undo.log.steps.add({ label, swap: swapper(currentPlace, goToPlace) });
  goToPlace({ log, name: undefined, range: undefined });
}

function currentPlace() {
  return { log: logSource.value, name: chosenFunction.value, range: chosenRange.value };
}

function goToPlace({ log, name, range }: ReturnType<typeof currentPlace>): void {
  batch(() => {
    refusedLog.value = undefined;
    logSource.value = log;
    // The user may have gone to another mode while the log was tried.
    if (mode.value !== "log") return;
    chooseFunction(name);
    chosenRange.value = range;
  });
}

function read(session: Engine, blob: Blob, signal: AbortSignal) {
  logProgress.value = 0;
  return readLog(session, blob, signal, (fraction) => (logProgress.value = fraction));
}

export const logSummary = query(async (signal) => {
  const source = logSource.value;
  await engine.call("closeLog", [], signal);
  return source && read(engine, source.blob, signal);
});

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
