// What the user can do to the pipeline.

import { batch, signal } from "@preact/signals";
import { swapper } from "../../editor/undo";
import { ignoreAbandoned } from "../../engine/client";
import type { Note, ParsedPipeline } from "../../engine/protocol";
import type { State } from "../../sharing/state";
import { chosenRange, rearrange, rows } from "./input";
import { crash, engine } from "./results";
import { newRow, printRows } from "./rows";
import type { Row } from "./rows";
import { undo } from "./undo";

export type Pipeline = Pick<State, "passes" | "unticked" | "range">;

export const pipelineError = signal<Note & { text: string }>();
/** Whether the engine is reading a pipeline that will replace the rows, and any edit to them. */
export const rowsOutdated = signal(false);

/** A pipeline as a link, a draft or an example spelled it, with its rows once the engine has read it. */
const given = signal<Pipeline & { rows?: Row[] }>();
let request = new AbortController();

/** It keeps its spelling until the user changes it, so that reading it counts as no edit. */
export function currentPipeline(): Pipeline {
  const [spelled, all, range] = [given.value, rows.value ?? [], chosenRange.value];
  if (spelled && !spelled.rows) return spelled;
  if (spelled?.rows === all) return { passes: spelled.passes, unticked: spelled.unticked, range };
  const unticked = all.flatMap((row, index) => (row.ticked ? [] : [index]));
  return { passes: printRows(all), unticked, range };
}

export function setPipeline({ passes, unticked, range }: Pipeline): void {
  given.value = { passes, unticked, range };
  parse(passes, (parsed) => {
    rows.value = parsed.rows.map((row, at) => ({ ...newRow(row), ticked: !unticked.includes(at) }));
    chosenRange.value = range;
    given.value = { passes, unticked, range, rows: rows.value };
  });
}

/** Text with an error leaves the rows as they are. */
export function typePipeline(text: string): void {
  parse(text, (parsed) => {
    if (parsed.error) return;
    given.value = undefined;
    rearrange(parsed.rows.map(newRow));
  });
}

/** To be called before a change of the pipeline, so that it can be undone. */
export function rememberPipeline(label: string): void {
  undo.passes.steps.add({ label, swap: swapper(currentPipeline, setPipeline) });
}

/** Adds a pass at the end. */
export function appendPass(name: string): void {
  engine.call("parsePipeline", [name]).then((parsed) => {
    rememberPipeline(`adding ${name}`);
    rearrange([...(rows.value ?? []), ...parsed.rows.map(newRow)]);
  }, ignoreAbandoned);
}

function parse(text: string, use: (parsed: ParsedPipeline) => void): void {
  request.abort();
  const { signal } = (request = new AbortController());
  rowsOutdated.value = true;
  void engine
    .call("parsePipeline", [text], signal)
    .then((parsed) => {
      batch(() => use(parsed));
      pipelineError.value = parsed.error && { ...parsed.error, text };
    }, ignoreAbandoned)
    .finally(() => {
      if (!signal.aborted) rowsOutdated.value = false;
    });
}

// An edit of the list replaces the text, and with it the text's error.
rows.subscribe(() => (pipelineError.value = undefined));

// If the worker was lost before it had read the pipeline, the next one gets it.
crash.subscribe((reason) => {
  if (reason === undefined && given.value && !given.value.rows) setPipeline(given.value);
});
