// Opening and closing a pass log, or two.

import { batch, signal } from "@preact/signals";
import { swapper } from "../../editor/undo";
import { ignoreAbandoned } from "../../engine/client";
import { readLog, unreadable } from "../../engine/log";
import { readText } from "../../sharing/source";
import type { Bookmark } from "../../sharing/state";
import { mostLogBytes } from "../../sharing/work";
import type { Log } from "../../sharing/work";
import { chooseMode, currentBookmark, engines, forgetShown, goTo } from "./controller";
import { arriveAt, currentLogPlace, logProgress, logSource, secondLogSource } from "./controller";
import { undo } from "./undo";

/** One log, and that of a second run. */
export type Logs = [first: Log, second?: Log | undefined];

/** A log of this size is read in a moment. */
const quickBytes = 2 ** 20;

/** A log that is being tried. The open one stays until this is known to be good. */
export const offeredLog = signal<Log>();
export const refusedLog = signal<Log & { problem: string }>();

let offer = new AbortController();
/** The latest log, if it took the place of another. */
let replacement: Log | undefined;

export function openLog(log: Log): void {
  void openLogs([log]);
}

/** A new version of what is open `keepsPlace`. */
export async function openLogs(logs: Logs, keepsPlace = false): Promise<void> {
  withdrawOffer();
  chooseMode("log");
  const { signal } = offer;
  try {
    await consider(logs, keepsPlace, signal);
  } catch (error) {
    ignoreAbandoned(error);
  } finally {
    if (!signal.aborted) offeredLog.value = undefined;
  }
}

export function withdrawOffer(): void {
  offer.abort();
  offer = new AbortController();
  offeredLog.value = refusedLog.value = undefined;
}

/** The other of two stays. */
export function closeLog(log: Log | undefined): void {
  const rest = openedLogs().find((each) => each && each !== log);
  replaceLogs(`closing ${log?.name ?? "the log"}`, rest && [rest]);
}

/** Stops the reading of the log, and goes back to the one that it replaced. */
export function cancelLog(): void {
  if (replacement !== undefined && replacement === logSource.value) undo.log.steps.undo();
  else replaceLogs(`closing ${logSource.value?.name ?? "the log"}`, undefined);
}

export function openedLogs(): [Log | undefined, Log | undefined] {
  return [logSource.value, secondLogSource.value];
}

async function consider(logs: Logs, keepsPlace: boolean, signal: AbortSignal): Promise<void> {
  const accepted: Log[] = [];
  for (const [index, log] of logs.entries()) {
    if (!log) continue;
    const open = openedLogs()[index];
    offeredLog.value = log === open ? undefined : log;
    const kept = log === open ? log : await inMemory(log);
    const problem = kept ? await tryOut(kept, open, signal) : unreadable;
    if (signal.aborted) return;
    if (!kept || problem) {
      refusedLog.value = { ...log, problem: problem ?? unreadable };
      return;
    }
    accepted.push(kept);
  }
  const [first = logs[0], second] = accepted;
  const place = keepsPlace ? currentLogPlace() : undefined;
  batch(() => {
    offeredLog.value = undefined;
    replaceLogs(`opening ${(second ?? first).name}`, [first, second], place?.bookmark);
    if (!second) arriveAt(first, place);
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
async function tryOut(
  log: Log,
  open: Log | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  // With no log to lose, a large one is not worth reading twice.
  if (log === open || (!open && log.blob.size > quickBytes)) return undefined;
  const session = engines.log.sibling();
  try {
    return (await readLog(session, log, signal, (at) => (logProgress.value = at))).problem;
  } finally {
    session.close();
  }
}

function replaceLogs(label: string, logs: Logs | undefined, bookmark?: Bookmark): void {
  replacement = logSource.value && logs?.[0];
  if (logSource.value) undo.log.steps.add({ label, swap: swapper(currentState, restore) });
  restore({ logs: [logs?.[0], logs?.[1]], bookmark });
}

function currentState(): { logs: ReturnType<typeof openedLogs>; bookmark: Bookmark | undefined } {
  return { logs: openedLogs(), bookmark: currentBookmark() };
}

function restore({ logs, bookmark }: ReturnType<typeof currentState>): void {
  batch(() => {
    refusedLog.value = undefined;
    forgetShown();
    [logSource.value, secondLogSource.value] = logs;
    goTo("log", bookmark);
  });
}
