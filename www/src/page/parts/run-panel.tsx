// The arguments of a run, and what each version made of them.

import { Dices, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { sentence } from "../../controller/verdict";
import type { Call, Execution, Trial } from "../../engine/protocol";
import { activity, chosenCall, crash, currentTrial, functionName } from "../model/controller";
import { running, selection, trial } from "../model/controller";
import { CopyField } from "../widgets/copy";
import { IconButton, plural } from "../widgets/small";
import { verdictIcons } from "./verdict";

export function RunPanel() {
  const [last, found] = [trial.value, currentTrial.value];
  const [before, after] = found?.runs ?? [];
  const isBusy = crash.value === undefined && (trial.pending.value || activity.value !== undefined);
  // While there is no result, the panel keeps its height, so that the picture does not jump.
  const panel = useRef<HTMLElement>(null);
  const height = found ? undefined : panel.current?.offsetHeight;
  return (
    <section
      ref={panel}
      class="run"
      aria-label="Run"
      aria-busy={!found}
      style={{ height: height && `${height}px` }}
    >
      <header>
        {last && last.name === functionName.value ? <Arguments found={last} /> : <span />}
        <IconButton icon={X} label="Close the run" onClick={() => (running.value = false)} />
      </header>
      {!found && <p class="quiet">{isBusy ? "Running…" : "Nothing has run."}</p>}
      {found?.problem && (
        <p class="differs" role="alert">
          Nothing ran: {found.problem}.
        </p>
      )}
      {before && after && (
        <div class="sides">
          <Side label="Before" run={before} />
          <Side
            label="After"
            run={after}
            baseline={before.failed ? undefined : before.instructions}
          />
        </div>
      )}
      {found && <Judgement found={found} />}
      {found?.verdict?.kind === "differs" && found.flags && (
        <CopyField label="Flags that repeat it with passlens diff" text={found.flags} />
      )}
    </section>
  );
}

function Arguments({ found }: { found: Trial }) {
  const name = functionName.value ?? "";
  const typed = chosenCall.value?.function === name ? chosenCall.value : undefined;
  const chosen = typed?.arguments;
  // What is being typed is ahead of what has run.
  const texts = (chosen?.length === found.parameters.length ? chosen : found.call.arguments) ?? [];
  const givens = (chosen === texts ? typed?.givens : undefined) ?? found.call.givens ?? [];
  const { seed } = found.call;
  const choose = (call: Call) => (chosenCall.value = { ...call, function: name });
  return (
    <div class="arguments">
      {found.parameters.map(([parameter, type], index) => (
        <label title={type.includes("ptr") || type.endsWith("*") ? pointerHint : undefined}>
          <code>
            <span class="quiet">{type}</span> {parameter}
          </code>
          <input
            aria-label={parameter}
            value={texts[index]}
            spellcheck={false}
            autocomplete="off"
            autocapitalize="off"
            onInput={({ currentTarget: { value } }) =>
              choose({ arguments: texts.with(index, value), givens, seed })
            }
          />
        </label>
      ))}
      {found.parameters.length === 0 && <span class="quiet">It takes no arguments.</span>}
      {givens.map((given, index) => (
        <label title={givenHint}>
          <code class="quiet">given</code>
          <input
            aria-label={`Given ${index + 1}`}
            value={given}
            spellcheck={false}
            autocomplete="off"
            autocapitalize="off"
            onInput={({ currentTarget: { value } }) =>
              choose({ arguments: texts, givens: givens.with(index, value), seed })
            }
          />
        </label>
      ))}
      <IconButton
        icon={Dices}
        label="Try another input"
        onClick={() => choose({ arguments: undefined, givens: [], seed: found.nextSeed })}
      />
    </div>
  );
}

const givenHint = "A fact about the world, such as @g = [i32 7] or @next returns 1, 0";
const pointerHint = 'null, buffer, "text", [i32 1, 2, 3], or the name of an earlier pointer';

function Side({ label, run, baseline }: { label: string; run: Execution; baseline?: number }) {
  const { ending, failed, anchor, elsewhere, instructions, effects } = run;
  const change = baseline && !failed ? Math.round((instructions / baseline - 1) * 100) : 0;
  return (
    <div role="group" aria-label={label}>
      <p>
        <b>{label}</b>
        <span class={failed ? "ending differs" : "ending"}>
          {anchor ? (
            <button class="link" onClick={() => (selection.value = { anchor, origin: "list" })}>
              {ending}
            </button>
          ) : (
            ending + (elsewhere === undefined ? "" : `, in @${elsewhere}`)
          )}
        </span>
        <span class="counts quiet" title="Executed in all functions, phis included">
          {plural(instructions, "instruction")}
          {change !== 0 && (
            <span class={change < 0 ? "added" : "removed"}>
              {change < 0 ? "−" : "+"}
              {Math.abs(change)}%
            </span>
          )}
        </span>
      </p>
      {effects && <pre tabIndex={0}>{effects}</pre>}
    </div>
  );
}

function Judgement({ found: { verdict } }: { found: Trial }) {
  if (!verdict) return null;
  const Icon = verdictIcons[verdict.kind];
  const words = {
    proved: "They agree on every input.",
    agrees: "They agree on this input.",
    differs: `They differ. ${verdict.detail}`,
    unchecked: sentence(`${verdict.detail}, so this input shows nothing.`),
  };
  return (
    <p class={`judgement ${verdict.kind}`} aria-live="polite">
      <Icon />
      {words[verdict.kind]}
    </p>
  );
}
