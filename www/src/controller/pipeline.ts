// Between the text of a pipeline and its rows.

import { batch, signal } from "@preact/signals-core";
import { ignoreAbandoned } from "../engine/client";
import type { Note, ParsedPipeline } from "../engine/protocol";
import type { State } from "../sharing/state";
import type { Choices } from "./choices";
import { newRow, printRows } from "./rows";
import type { Row } from "./rows";
import type { Sessions } from "./sessions";

export type Pipeline = Pick<State, "passes" | "unticked">;

export function createPipeline({ rows, chosenRange, mode }: Choices, { engines, crash }: Sessions) {
  const pipelineError = signal<Note & { text: string }>();
  /** Whether the engine is reading a pipeline that will replace the rows, and any edit to them. */
  const rowsOutdated = signal(false);
  /** A pipeline as it was spelled, with its rows once the engine has read it. */
  const given = signal<Pipeline & { rows?: Row[] }>();
  let request = new AbortController();

  /** It keeps its spelling until the user changes it, so that reading it counts as no edit. */
  function currentPipeline(): Pipeline {
    const [spelled, all] = [given.value, rows.value ?? []];
    if (spelled && (!spelled.rows || spelled.rows === all)) {
      return { passes: spelled.passes, unticked: spelled.unticked };
    }
    const unticked = all.flatMap((row, index) => (row.ticked ? [] : [index]));
    return { passes: printRows(all), unticked };
  }

  /** Set the text first, since a preset depends on its dialect. */
  function setPipeline({ passes, unticked }: Pipeline): void {
    given.value = { passes, unticked };
    parse(passes, (parsed) => {
      rows.value = parsed.rows.map((row, at) => ({
        ...newRow(row),
        ticked: !unticked.includes(at),
      }));
      given.value = { passes, unticked, rows: rows.value };
    });
  }

  /** Text with an error leaves the rows as they are. */
  function typePipeline(text: string): void {
    parse(text, (parsed) => {
      if (parsed.error) return;
      given.value = undefined;
      rearrange(parsed.rows.map(newRow));
    });
  }

  /** A range of the old rows would mean something else among new ones. */
  function rearrange(next: Row[]): void {
    batch(() => {
      rows.value = next;
      if (mode.value === "passes") chosenRange.value = undefined;
    });
  }

  function tick(index: number, ticked: boolean): void {
    rows.value = rows.value?.map((row, at) => (at === index ? { ...row, ticked } : row));
  }

  function parse(text: string, use: (parsed: ParsedPipeline) => void): void {
    request.abort();
    const { signal } = (request = new AbortController());
    rowsOutdated.value = true;
    void engines.passes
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

  return {
    pipelineError,
    rowsOutdated,
    currentPipeline,
    setPipeline,
    typePipeline,
    rearrange,
    tick,
  };
}
