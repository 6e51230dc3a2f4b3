// Opening and closing a pass log.

import { batch, signal } from "@preact/signals";
import { swapper } from "../../editor/undo";
import { ignoreAbandoned } from "../../engine/client";
import { readLog, unreadable } from "../../engine/log";
import { readText } from "../../sharing/source";
import type { Bookmark } from "../../sharing/state";
import { mostLogBytes } from "../../sharing/work";
import type { Log } from "../../sharing/work";
import { chooseMode, currentBookmark, engines, forgetShown, goTo } from "./controller";
import { logProgress, logSource } from "./controller";
import { undo } from "./undo";

/** A log of this size is read in a moment. */
const quickBytes = 2 ** 20;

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
  const session = engines.log.sibling();
  try {
    return (await readLog(session, blob, signal, (at) => (logProgress.value = at))).problem;
  } finally {
    session.close();
  }
}

function replaceLog(label: string, log: Log | undefined): void {
  replacement = logSource.value && log;
  if (logSource.value) undo.log.steps.add({ label, swap: swapper(currentPlace, goToPlace) });
  goToPlace({ log });
}

function currentPlace(): { log: Log | undefined; bookmark?: Bookmark } {
  return { log: logSource.value, bookmark: currentBookmark() };
}

function goToPlace({ log, bookmark }: ReturnType<typeof currentPlace>): void {
  batch(() => {
    refusedLog.value = undefined;
    forgetShown();
    logSource.value = log;
    goTo("log", bookmark);
  });
}
