// Changes of the pipeline that can be undone.

import { batch } from "@preact/signals";
import { newRow } from "../../controller/rows";
import { swapper } from "../../editor/undo";
import { ignoreAbandoned } from "../../engine/client";
import { chosenRange, currentPipeline, engines, rearrange, rows, setPipeline } from "./controller";
import { chooseFunction, functionName, secondPasses } from "./controller";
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

/** Starts or ends the comparison with a second pipeline. */
export function setSecondPipeline(passes: string | undefined): void {
  const write = (text: string | undefined) =>
    batch(() => {
      // The function stays while the second pipeline is typed.
      chooseFunction(functionName.value);
      secondPasses.value = text;
      chosenRange.value = undefined;
    });
  const label = `${passes === undefined ? "closing" : "adding"} the second pipeline`;
  undo.passes.steps.add({ label, swap: swapper(() => secondPasses.value, write) });
  write(passes);
}

/** Adds a pass at the end. */
export function appendPass(name: string): void {
  engines.passes.call("parsePipeline", [name]).then((parsed) => {
    rememberPipeline(`adding ${name}`);
    rearrange([...(rows.value ?? []), ...parsed.rows.map(newRow)]);
  }, ignoreAbandoned);
}
