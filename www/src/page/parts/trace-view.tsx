// What the pass manager did, step by step.

import { batch, signal } from "@preact/signals";
import { Fragment } from "preact";
import { ChevronLeft, ChevronRight, CornerDownRight, OctagonPause } from "lucide-preact";
import { resource } from "../../controller/resource";
import type { TraceStep } from "../../engine/protocol";
import { chooseFunction, chooseRow, engine, options, setOptions } from "../model/controller";
import { subject, tab } from "../model/controller";
import { Choice, duration, IconButton, plural } from "../widgets/small";

const pageSize = 100;
const everyFunction = signal(false);
const start = signal(0);
for (const cause of [subject, everyFunction]) cause.subscribe(() => (start.value = 0));

const trace = resource((signal) => {
  if (tab.value !== "trace" || !subject.value) return undefined;
  const name = everyFunction.value ? undefined : subject.value.name;
  return engine().call("trace", [name, subject.value.range, start.value, pageSize], signal);
});

export function TraceView() {
  const { steps = [], total = 0 } = trace.value ?? {};
  const slowest = Math.max(0.5, ...steps.map(({ milliseconds }) => milliseconds));
  return (
    <div class="sheet">
      <div class="sheet-bar">
        <Choice label="Extent" value={everyFunction} off="This function" on="Whole module" />
        <span class="analyses key">
          Analyses:
          <span class="computed">computed</span>
          <span class="reused">reused</span>
          <span class="dropped">dropped</span>
        </span>
        <Pages total={total} />
      </div>
      <div class="trace">
        <table aria-label="Trace">
          <thead>
            <tr>
              <th>Step</th>
              <th>Pass</th>
              <th>Result</th>
              <th>Analyses</th>
              <th>Time</th>
              <th aria-label="Bisect" />
            </tr>
          </thead>
          <tbody>
            {steps.map((step, index) => (
              // Keyed, so that a row under the pointer or with the focus never becomes another step.
              <Fragment key={[step.path, step.row, step.pass, step.triggeredBy].join()}>
                {step.path.map(
                  (unit, depth) =>
                    steps[index - 1]?.path.slice(0, depth + 1).join() !==
                      step.path.slice(0, depth + 1).join() && <Unit unit={unit} depth={depth} />,
                )}
                <Step step={step} slowest={slowest} />
              </Fragment>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Pages({ total }: { total: number }) {
  if (total <= pageSize) return <span class="quiet">{plural(total, "step")}</span>;
  const end = Math.min(total, start.value + pageSize);
  return (
    <div class="cluster">
      <IconButton
        icon={ChevronLeft}
        label="Earlier steps"
        disabled={start.value === 0}
        onClick={() => (start.value -= pageSize)}
      />
      <output>
        {start.value + 1}–{end} of {total.toLocaleString("en")}
      </output>
      <IconButton
        icon={ChevronRight}
        label="Later steps"
        disabled={end === total}
        onClick={() => (start.value += pageSize)}
      />
    </div>
  );
}

function Unit({ unit, depth }: { unit: string; depth: number }) {
  return (
    <tr class="unit">
      <td />
      <td colSpan={3} class="nested" style={{ "--depth": depth }}>
        <code>{unit}</code>
      </td>
    </tr>
  );
}

function Step({ step, slowest }: { step: TraceStep; slowest: number }) {
  const { number, triggeredBy } = step;
  const show = () => {
    batch(() => {
      if (step.function !== undefined) chooseFunction(step.function);
      chooseRow(step.row);
      tab.value = "diff";
    });
  };
  const stopped = options.value.stopAfter === number;
  return (
    <tr data-changed={step.edited > 0}>
      <td class="quiet">{number}</td>
      <td class="nested" style={{ "--depth": step.path.length }}>
        <button title="Show the diff" onClick={show}>
          {triggeredBy && <CornerDownRight />}
          <code>{step.pass}</code>
          {triggeredBy && <small>for {triggeredBy}</small>}
        </button>
      </td>
      <td>
        <Result step={step} />
      </td>
      <td>
        <span class="analyses">
          {(["computed", "reused", "dropped"] as const).map((use) =>
            step[use].map((name) => (
              <span class={use} title={`${name} ${use}`}>
                {name}
              </span>
            )),
          )}
        </span>
      </td>
      <td class="time" style={{ "--share": step.milliseconds / slowest }}>
        {duration(step.milliseconds)}
      </td>
      <td data-stopped={stopped}>
        {number !== undefined && (
          <IconButton
            icon={OctagonPause}
            label={stopped ? "Run all steps" : `Stop after step ${number}`}
            onClick={() => setOptions({ stopAfter: stopped ? undefined : number })}
          />
        )}
      </td>
    </tr>
  );
}

function Result({ step: { skipped, edited, remarks, remarkCount } }: { step: TraceStep }) {
  const several = edited > 1 ? ` ${plural(edited, "function")}` : "";
  const verdict = skipped ?? (edited > 0 ? `edited${several}` : "no change");
  if (remarkCount === 0) return <span class="verdict">{verdict}</span>;
  return (
    <details>
      <summary>
        <span class="verdict">{verdict}</span> <small>{plural(remarkCount, "remark")}</small>
      </summary>
      <ul class="remarks">
        {remarks.map(({ kind, message }) => (
          <li class={kind}>{message}</li>
        ))}
        {remarkCount > remarks.length && <li>and {remarkCount - remarks.length} more</li>}
      </ul>
    </details>
  );
}
