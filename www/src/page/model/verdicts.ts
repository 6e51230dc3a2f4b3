// A verdict for each pass, for each function of two texts, and for each step of a log.

import { batch, signal } from "@preact/signals";
import { resource } from "../../controller/resource";
import { checkAll } from "../../engine/check";
import type { Question } from "../../engine/check";
import type { Engine } from "../../engine/client";
import type { Range, Verdict } from "../../engine/protocol";
import {
  awaitsClang,
  chosenCall,
  chosenRange,
  engine,
  engines,
  functionName,
  functions,
} from "./controller";
import { hasModules, isOutcomeOld, layout, logRows, mode, openFunction } from "./controller";
import { isLoadingLog, outcome, overlayKind, readings, running, tab } from "./controller";
import { isCountingLog, lastTallies } from "./tallies";

const oneStep = { from: 0, to: 1 };

/** For each row's key, and under "whole" for all rows, about the function on screen. */
export const verdicts = verdictsOn<number | "whole">(engines.passes, () => {
  const [name, ran] = [functionName.value, outcome.value?.ran];
  // A check can take seconds, and the counts should not wait behind it.
  if (name === undefined || !ran || isOutcomeOld.value || lastTallies.pending.value) return [];
  const steps = ran.map(({ key }, from) => ({ key, name, range: { from, to: from + 1 } }));
  return [{ key: "whole", name, range: { from: 0, to: ran.length } }, ...steps];
});

/** For the functions of two texts, by name. */
export const functionVerdicts = verdictsOn<string>(engines.compare, () => {
  // A verdict on the texts before an edit says nothing of those after it.
  const isCurrent = mode.value === "compare" && !readings.pending.value && hasModules.value;
  const list = isCurrent ? (functions.value?.list ?? []) : [];
  // A function that looks the same may reach a global that does not, so it is asked about too.
  const inTurn = list.toSorted((a, b) => Number(a.status === "same") - Number(b.status === "same"));
  return shownFirst(new Set(inTurn.map(({ name }) => name)));
});

/** For the steps of a log that changed the function on screen. */
export const stepVerdicts = verdictsOn<number>(engines.log, () => {
  const [name, rows] = [functionName.value, logRows.value ?? []];
  if (name === undefined || logRows.pending.value || isLoadingLog.value || isCountingLog.value)
    return [];
  const changes = rows.filter(({ changed, onlyDrawn }) => changed && !onlyDrawn);
  return changes.map(({ step }) => ({ key: step, name, range: { from: step, to: step + 1 } }));
});

/** It starts afresh whenever a signal that `ask` reads has changed. */
function verdictsOn<Key>(session: Engine, ask: () => Iterable<Question & { key: Key }>) {
  const found = signal(new Map<Key, Verdict>());
  resource((signal) => {
    found.value = new Map();
    if (awaitsClang.value) return undefined;
    return checkAll(session, ask(), signal, (verdict, { key }) => {
      found.value = new Map(found.peek()).set(key, verdict);
    });
  });
  return found;
}

/** Whichever function is on screen when the next is due goes first. */
function* shownFirst(waiting: Set<string>) {
  for (;;) {
    const name = [functionName.peek(), waiting.values().next().value].find(
      (each) => each !== undefined && waiting.delete(each),
    );
    if (name === undefined) return;
    yield { key: name, name, range: oneStep };
  }
}

/** Runs these rows, on the input on which they differ if there is one. */
export async function showRun(
  range: Range | undefined,
  example: Verdict["example"],
): Promise<void> {
  // The example has the function's name before the steps, which may not be that of its entry.
  const name = example && (await engine().call("choose", [example[0], range ?? oneStep]));
  batch(() => {
    chosenRange.value = range;
    if (example && name !== undefined) chosenCall.value = { ...example[1], function: name };
    if (name !== undefined && name !== functionName.value) openFunction(name);
    if (!layout.value || tab.value === "calls") tab.value = "diff";
    overlayKind.value = undefined;
    running.value = true;
  });
}
