// Gives the log on screen to its session.

import { computed, signal } from "@preact/signals-core";
import { readLog } from "../engine/log";
import type { Log } from "../sharing/work";
import type { Choices, Mode } from "./choices";
import { findPlace } from "./log-place";
import type { LogPlace } from "./log-place";
import type { Sessions } from "./sessions";

export function createLogs({ mode, shownLog, goTo }: Choices, { engines, query }: Sessions) {
  let arrival: { log: Log; within: Mode; place: LogPlace | undefined } | undefined;

  /** It takes effect once the log has been read. Without a place, that is the log's opening. */
  function arriveAt(log: Log, place: LogPlace | undefined): void {
    arrival = { log, within: mode.peek(), place };
  }

  /** From 0 to 1. */
  const logProgress = signal(0);
  // It is pending until the place is found, so that no step is shown by its number in another log.
  const logSummary = query(async (signal) => {
    const log = shownLog.value;
    await engines.log.call("closeLog", [], signal);
    if (!log) return;
    const summary = await readLog(engines.log, log, signal, (at) => (logProgress.value = at));
    if (arrival?.log !== log || summary.problem) return summary;
    const { within, place } = arrival;
    const bookmark = await findPlace(engines.log, place, signal);
    arrival = undefined;
    if (bookmark) goTo(within, bookmark);
    return summary;
  });
  const isLoadingLog = computed(() => shownLog.value !== undefined && logSummary.pending.value);
  /** The next log of LLVM's passes is being read, and all that is on screen stays meanwhile. */
  const isRenewing = computed(() => mode.value === "llvm" && isLoadingLog.value);

  return { arriveAt, logProgress, logSummary, isLoadingLog, isRenewing };
}
