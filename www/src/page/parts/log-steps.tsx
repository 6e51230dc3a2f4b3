// The steps of one log that ran on the function on screen, and the search through all of them.

import { Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { LogRow } from "../../engine/protocol";
import { isWholePipeline, pipelineNames } from "../model/compilation";
import { chooseRow, chosenRange, clang, mode, secondShownLog } from "../model/controller";
import { toggleLlvmPass } from "../model/llvm";
import { foundPasses, sightings, stepQuery } from "../model/step-search";
import { logTallies } from "../model/tallies";
import { stepVerdicts } from "../model/verdicts";
import { plural } from "../widgets/small";
import { MiscompileSearch } from "./miscompile-search";
import { Sightings } from "./sightings";
import { SizeChart } from "./size-chart";
import { Step, StepList } from "./step-list";
import { VerdictBadge } from "./verdict";

interface Props {
  rows: LogRow[];
  /** The items before the steps. */
  head?: ComponentChildren;
}

export function LogSteps({ rows, head }: Props) {
  return (
    <>
      {rows.some(({ onlyDrawn }) => !onlyDrawn) && <MiscompileSearch />}
      <label class="picker-search">
        <Search />
        <input
          type="search"
          aria-label="Search passes and code"
          placeholder="Find a pass, or code such as memset"
          spellcheck={false}
          autocapitalize="off"
          value={stepQuery.value}
          onInput={({ currentTarget }) => (stepQuery.value = currentTarget.value)}
        />
      </label>
      {foundPasses.value ? (
        <Found rows={rows} passes={foundPasses.value} />
      ) : (
        <All rows={rows} head={head} />
      )}
    </>
  );
}

function All({ rows, head }: Props) {
  const [range, changes] = [chosenRange.value, rows.filter(({ changed }) => changed).length];
  // Beside a run before it, no choice means the comparison of the two.
  const isLlvm = mode.value === "llvm";
  const whole =
    isLlvm && secondShownLog.value ? { from: 0, to: (rows.at(-1)?.step ?? 0) + 1 } : undefined;
  const isWhole = whole ? range !== undefined && isWholePipeline.value : !range;
  const isEnd = ({ step }: LogRow) => !isWhole && (step === range?.from || step + 1 === range?.to);
  const isPinned = (row: LogRow) => isEnd(row) || isOff(row);
  return (
    <>
      {!isLlvm && <SizeChart rows={rows} />}
      <StepList label="Steps" rows={rows} chosenKey={range} isPinned={isPinned} render={renderStep}>
        {head}
        <li class="pass" data-chosen={isWhole}>
          <button
            class="pass-name"
            aria-pressed={isWhole}
            onClick={() => (chosenRange.value = whole)}
          >
            <b>Whole {isLlvm ? "pipeline" : "log"}</b>
            <span class="counts quiet">
              {changes.toLocaleString("en")} of {plural(rows.length, "step")} changed it
            </span>
          </button>
        </li>
      </StepList>
    </>
  );
}

function Found({ rows, passes }: { rows: LogRow[]; passes: Set<string> }) {
  const found = rows.filter(({ pass }) => passes.has(pass));
  const isEmpty = found.length === 0 && !sightings.pending.value && !sightings.value?.list[0];
  return (
    <div class="found">
      {found.length > 0 && (
        <StepList
          label="Steps"
          rows={found}
          chosenKey={undefined}
          isPinned={() => true}
          render={renderStep}
        />
      )}
      <Sightings />
      {isEmpty && (
        <p class="quiet">
          No such pass ran on this function, and no line with this text comes or goes.
        </p>
      )}
    </div>
  );
}

function isOff({ pass }: LogRow): boolean {
  return (
    mode.value === "llvm" && clang.value.disabled.includes(pipelineNames.value.get(pass) ?? "")
  );
}

function renderStep(row: LogRow) {
  return <LogStep key={row.step} row={row} />;
}

function LogStep({ row }: { row: LogRow }) {
  const [{ step }, range] = [row, chosenRange.value];
  const choose = ({ shiftKey }: MouseEvent) => {
    if (!shiftKey || !range) chooseRow(step);
    else chosenRange.value = { from: Math.min(range.from, step), to: Math.max(range.to, step + 1) };
  };
  const isChosen = range !== undefined && range.from <= step && step < range.to;
  const name = pipelineNames.value.get(row.pass);
  const tick =
    mode.value === "llvm" ? { name, isOn: !isOff(row), toggle: toggleLlvmPass } : undefined;
  return (
    <Step
      row={row}
      tick={tick}
      isChosen={isChosen}
      tally={logTallies.value.get(step)}
      onChoose={choose}
    >
      {row.changed && !row.onlyDrawn && (
        <VerdictBadge verdict={stepVerdicts.value.get(step)} range={{ from: step, to: step + 1 }} />
      )}
    </Step>
  );
}
