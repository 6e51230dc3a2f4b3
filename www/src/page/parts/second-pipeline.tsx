// A second pipeline on the same input, and where it parts from the first.

import { batch, signal } from "@preact/signals";
import { X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { sentence } from "../../controller/verdict";
import { chosenPositions, chosenRange, secondOutcome, secondPasses } from "../model/controller";
import { setSecondPipeline } from "../model/pipeline";
import { IconButton, PaneHeading } from "../widgets/small";
import { TwoRuns } from "./two-runs";

const folded = signal(false);

export function SecondPipelinePane() {
  const field = useRef<HTMLTextAreaElement>(null);
  // The button that opened it has gone, and took the focus with it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) field.current?.focus({ preventScroll: true });
  }, []);
  const problem = secondOutcome.value?.problem;
  const type = (text: string) =>
    batch(() => {
      secondPasses.value = text;
      chosenPositions.value = chosenRange.value = undefined;
    });
  return (
    <section class="pane second-pipeline" aria-label="Second pipeline" data-folded={folded.value}>
      <PaneHeading title="Second pipeline" folded={folded}>
        <span class="quiet" />
        <IconButton
          icon={X}
          label="Close the second pipeline"
          onClick={() => setSecondPipeline(undefined)}
        />
      </PaneHeading>
      <div class="pipeline-text">
        <label data-invalid={problem !== undefined}>
          <span aria-hidden>-passes=</span>
          <textarea
            ref={field}
            rows={1}
            aria-label="Passes of the second pipeline"
            aria-invalid={problem !== undefined}
            spellcheck={false}
            autocomplete="off"
            autocapitalize="off"
            value={secondPasses.value}
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
            onInput={({ currentTarget }) => type(currentTarget.value)}
          />
        </label>
        {problem && <p role="alert">{sentence(problem)}</p>}
      </div>
      <TwoRuns names={["First pipeline", "Second pipeline"]} />
    </section>
  );
}
