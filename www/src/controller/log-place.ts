// Where a log opens: on its first real change or, for a new version, where the user was.

import { effect, untracked } from "@preact/signals";
import type { Mode } from "../../controller/choices";
import { ignoreAbandoned } from "../../engine/client";
import type { LogRow, LogSummary } from "../../engine/protocol";
import type { Bookmark } from "../../sharing/state";
import type { Log } from "../../sharing/work";
import { currentBookmark, engines, functionName, goTo, logRows } from "./controller";
import { shownLog, logSummary, mode } from "./controller";

/** A step by its pass and by which run of that it is, since its number changes with the program. */
type Landmark = [pass: string, occurrence: number];

export interface LogPlace {
  bookmark: Bookmark;
  /** The first and the last of the chosen steps. */
  landmarks: Landmark[];
}

let awaited: { log: Log; within: Mode; place: LogPlace | undefined } | undefined;

export function currentLogPlace(): LogPlace | undefined {
  if (!shownLog.value) return undefined;
  const [bookmark, rows] = [currentBookmark(), logRows.value ?? []];
  const { from = 0, to = 0 } = bookmark.range ?? {};
  const chosen = rows.filter(({ step }) => from <= step && step < to);
  const landmarks = [chosen[0], chosen.at(-1)].flatMap((row): Landmark[] =>
    row ? [[row.pass, runsOf(row.pass, rows).indexOf(row)]] : [],
  );
  return { bookmark: { ...bookmark, function: functionName.value }, landmarks };
}

/** It takes effect once the log has been read. */
export function arriveAt(log: Log, place: LogPlace | undefined): void {
  awaited = { log, within: mode.peek(), place };
}

effect(() => {
  const summary = logSummary.pending.value ? undefined : logSummary.value;
  if (!summary || !awaited || awaited.log !== shownLog.peek()) return;
  const { log, within, place } = awaited;
  awaited = undefined;
  if (place) returnTo(place, within, log, summary).catch(ignoreAbandoned);
  else untracked(() => goToOpening(summary, within));
});

function goToOpening({ opening }: LogSummary, within: Mode): void {
  if (!opening) return;
  const [name, step] = opening;
  goTo(within, { function: name, range: { from: step, to: step + 1 }, running: false });
}

async function returnTo(
  { bookmark, landmarks }: LogPlace,
  within: Mode,
  log: Log,
  summary: LogSummary,
) {
  const rows = await engines.log.call("logRows", [bookmark.function ?? ""]);
  if (log !== shownLog.value) return;
  if (rows.length === 0) {
    goToOpening(summary, within);
    return;
  }
  const [first, last] = landmarks.map(([pass, occurrence]) => {
    const runs = runsOf(pass, rows);
    return (runs[occurrence] ?? runs.at(-1))?.step;
  });
  const isFound = first !== undefined && last !== undefined && first <= last;
  goTo(within, { ...bookmark, range: isFound ? { from: first, to: last + 1 } : undefined });
}

function runsOf(pass: string, rows: LogRow[]): LogRow[] {
  return rows.filter((row) => row.pass === pass);
}
