// Search through time: the passes of some name, and the steps at which some code comes or goes.

import { batch, computed, signal } from "@preact/signals";
import { resource } from "../../controller/resource";
import type { Sighting } from "../../engine/protocol";
import { chooseRow, engine, logRows, mode, openFunction, timeline, showsLog } from "./controller";
import { query, search, searching } from "./search";

export const mostSightings = 200;
/** A large log takes a while to search, so not every key starts a search. */
const pauseMilliseconds = 150;

/** What is typed above a log's steps. */
export const stepQuery = signal("");

/** For our passes, the search of the graph looks through time too. */
const wanted = computed(() => {
  if (showsLog.value) return stepQuery.value.trim();
  return mode.value === "passes" && searching.value ? query.value.trim() : "";
});

export const foundPasses = resource((signal) => {
  const passes = [...new Set(logRows.value?.map(({ pass }) => pass))];
  if (!showsLog.value || !wanted.value) return undefined;
  return engine()
    .call("passesCalled", [passes, wanted.value], signal)
    .then((found) => new Set(found));
});

export const sightings = resource(async (signal) => {
  const text = wanted.value;
  if (text.length < 2 || !timeline.value) return undefined;
  await new Promise((resolve) => setTimeout(resolve, pauseMilliseconds));
  return { text, list: await engine().call("sightings", [text, mostSightings], signal) };
});

/** Shows the step, and marks the text in its picture. */
export function showSighting({ function: name, step }: Sighting, text: string): void {
  batch(() => {
    openFunction(name);
    chooseRow(step);
    searching.value ??= { takesFocus: false };
    search(text);
  });
}
