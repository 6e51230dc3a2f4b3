// Changes of the pipeline that can be undone.

import { batch } from "@preact/signals";
import { newRow } from "../../controller/rows";
import { swapper } from "../../editor/undo";
import { ignoreAbandoned } from "../../engine/client";
import { chosenRange, currentPipeline, engines, rearrange, rows, setPipeline } from "./controller";
import { undo } from "./undo";

/** To be called before a change of the pipeline, so that it can be undone. */
export function rememberPipeline(label: string): void {
  undo.passes.steps.add({ label, swap: swapper(readPipeline, writePipeline) });
}

/** The pipeline, with the passes that are chosen in it. */
export function readPipeline() {
  return { ...currentPipeline(), range: chosenRange.value };
}

export function writePipeline(pipeline: ReturnType<typeof readPipeline>): void {
  batch(() => {
    setPipeline(pipeline);
    chosenRange.value = pipeline.range;
  });
}

/** Adds a pass at the end. */
export function appendPass(name: string): void {
  engines.passes.call("parsePipeline", [name]).then((parsed) => {
    rememberPipeline(`adding ${name}`);
    rearrange([...(rows.value ?? []), ...parsed.rows.map(newRow)]);
  }, ignoreAbandoned);
}
