import { signal, useSignal } from "@preact/signals";
import { GitCompare, Plus } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { sentence } from "../../controller/verdict";
import { tickedText } from "../../controller/rows";
import type { PassEntry } from "../../engine/protocol";
import {
  catalog,
  outcome,
  pipelineError,
  rows,
  secondPasses,
  typePipeline,
} from "../model/controller";
import { appendPass, rememberPipeline, setSecondPipeline } from "../model/pipeline";
import { Picker } from "../widgets/picker";
import { Popover } from "../widgets/popover";
import { duration, IconButton, PaneHeading } from "../widgets/small";
import { OptionsButton } from "./options";
import { PassList } from "./pass-list";
import { Presets } from "./presets";
import { UndoButton } from "./undo";

export const pipelineFolded = signal(false);

export function PipelinePane({ height }: { height: string | undefined }) {
  return (
    <section
      class="pane pipeline-pane"
      aria-label="Pipeline"
      data-folded={pipelineFolded.value}
      style={{ "--height": height }}
    >
      <PaneHeading title="Pipeline" folded={pipelineFolded}>
        <span class="quiet" title="Time spent in passes">
          {outcome.value && duration(outcome.value.milliseconds)}
        </span>
        <UndoButton />
        <Presets />
        <AddPass />
        <OptionsButton />
      </PaneHeading>
      <PassList />
      <PipelineText />
    </section>
  );
}

function AddPass() {
  const choices = useMemo(() => {
    const { passes = [] } = catalog.value ?? {};
    const rank = (pass: PassEntry) => (pass.skipReason ? 2 : Number(pass.analysis));
    return passes
      .map((pass) => ({ ...pass, kind: pass.analysis ? "analysis" : pass.level }))
      .sort((a, b) => rank(a) - rank(b));
  }, [catalog.value]);
  const button = (
    <>
      <Plus />
      Add
    </>
  );
  return (
    <Popover label="Add a pass" button={button} width={460}>
      {(close) => (
        <Picker
          label="Search passes"
          items={choices}
          texts={({ name, description }) => [name, description]}
          rowHeight={48}
          render={({ name, description, kind, skipReason }) => (
            <div class="two-lines">
              <span>
                <b class={skipReason ? "code quiet" : "code"}>{name}</b>
                <i>{skipReason ? `not for ${catalog.value?.dialect ?? ""}` : kind}</i>
              </span>
              <small title={skipReason ?? description}>
                {skipReason ? sentence(skipReason.replace(/^.*?: /, "")) : description}
              </small>
            </div>
          )}
          onPick={({ name }) => {
            appendPass(name);
            close();
          }}
          footer="These passes are our own, named after their LLVM counterparts."
        />
      )}
    </Popover>
  );
}

/** Shows the ticked passes, except while it holds what the user is typing. */
function PipelineText() {
  const typed = useSignal<string | undefined>(undefined);
  const focused = useSignal(false);
  const error = pipelineError.value;
  const printed = tickedText(rows.value ?? []);
  const text = (focused.value ? typed.value : undefined) ?? error?.text ?? printed;
  return (
    <div class="pipeline-text">
      <label data-invalid={error !== undefined}>
        <span aria-hidden>-passes=</span>
        <textarea
          rows={1}
          aria-label="Pipeline text"
          aria-invalid={error !== undefined}
          spellcheck={false}
          autocomplete="off"
          autocapitalize="off"
          value={text}
          onFocus={() => {
            typed.value = undefined;
            focused.value = true;
          }}
          onKeyDown={(event) => {
            if (event.key === "Enter") event.preventDefault();
          }}
          onBlur={() => (focused.value = false)}
          onInput={(event) => {
            if (typed.value === undefined) rememberPipeline("typing the pipeline");
            typed.value = event.currentTarget.value;
            typePipeline(typed.value);
          }}
        />
        {secondPasses.value === undefined && (
          <IconButton
            icon={GitCompare}
            label="Compare with another pipeline"
            onClick={() => setSecondPipeline(printed)}
          />
        )}
      </label>
      {error && (
        <p role="alert">
          <code>
            {error.text.slice(Math.max(0, error.span.from - 20), error.span.from)}
            <mark>{error.text.slice(error.span.from, error.span.to) || " "}</mark>
            {error.text.slice(error.span.to, error.span.to + 20)}
          </code>
          {error.message}
        </p>
      )}
    </div>
  );
}
