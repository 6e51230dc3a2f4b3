// The steps of one log that ran on the function on screen, and the search through all of them.

import { Search } from "lucide-preact";
import type { LogRow } from "../../engine/protocol";
import { chooseRow, chosenRange } from "../model/controller";
import { foundPasses, sightings, stepQuery } from "../model/step-search";
import { logTallies } from "../model/tallies";
import { stepVerdicts } from "../model/verdicts";
import { plural } from "../widgets/small";
import { MiscompileSearch } from "./miscompile-search";
import { Sightings } from "./sightings";
import { SizeChart } from "./size-chart";
import { Step, StepList } from "./step-list";
import { VerdictBadge } from "./verdict";

export function LogSteps({ rows }: { rows: LogRow[] }) {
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
      {foundPasses.value ? <Found rows={rows} passes={foundPasses.value} /> : <All rows={rows} />}
    </>
  );
}

function All({ rows }: { rows: LogRow[] }) {
  const [range, changes] = [chosenRange.value, rows.filter(({ changed }) => changed).length];
  const isEnd = ({ step }: LogRow) => step === range?.from || step + 1 === range?.to;
  return (
    <>
      <SizeChart rows={rows} />
      <StepList label="Steps" rows={rows} chosenKey={range} isPinned={isEnd} render={renderStep}>
        <li class="pass" data-chosen={!range}>
          <button
            class="pass-name"
            aria-pressed={!range}
            onClick={() => (chosenRange.value = undefined)}
          >
            <b>Whole log</b>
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
  return (
    <Step row={row} isChosen={isChosen} tally={logTallies.value.get(step)} onChoose={choose}>
      {row.changed && !row.onlyDrawn && (
        <VerdictBadge verdict={stepVerdicts.value.get(step)} range={{ from: step, to: step + 1 }} />
      )}
    </Step>
  );
}
