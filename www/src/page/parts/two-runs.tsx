// Where each function parts in two runs, and both timelines of one from there on.

import { batch, useSignal } from "@preact/signals";
import { sentence } from "../../controller/verdict";
import { rowBefore } from "../../controller/steps";
import type { LogRow, Parting } from "../../engine/protocol";
import { chooseFunction, chosenAgainst, chosenPositions, chosenRange } from "../model/controller";
import { parting, partings, runPositions, runRows } from "../model/controller";
import { plural, StatusSign } from "../widgets/small";
import { Step, StepList, Unfolder } from "./step-list";

const mostListed = 300;

export function TwoRuns({ names }: { names: [string, string] }) {
  const [all, shown, rows] = [partings.value, parting.value, runRows.value];
  if (!all) return null;
  return (
    <>
      <Partings all={all} />
      {shown && (
        <p class="parting" role="status">
          {shown.isFunction ? <code>@{shown.title}</code> : "What is outside functions"}{" "}
          {shown.differs ? "" : "is "}
          {shown.outcome}.
        </p>
      )}
      {shown && rows && (
        <div class="timelines">
          {([0, 1] as const).map((side) => (
            <Timeline
              key={`${side} ${shown.title}`}
              name={names[side]}
              side={side}
              rows={rows[side]}
              of={shown}
            />
          ))}
        </div>
      )}
    </>
  );
}

function Partings({ all }: { all: Parting[] }) {
  const parted = all.filter(({ differs }) => differs);
  const [count, differing] = [countFunctions(all), countFunctions(parted)];
  const show = (name: string | undefined) =>
    batch(() => {
      chooseFunction(name);
      chosenRange.value = undefined;
    });
  return (
    <ol class="passes partings" aria-label="Functions that part">
      <li class="fold">
        {differing.toLocaleString("en")} of {plural(count, "function")}{" "}
        {differing === 1 ? "differs" : "differ"} between the runs
      </li>
      {parted.slice(0, mostListed).map((each) => {
        const [first, second] = each.names;
        const status = first === undefined ? "added" : second === undefined ? "removed" : "changed";
        return (
          <li class="pass" data-chosen={each === parting.value}>
            <StatusSign status={status} />
            <button
              class="pass-name"
              disabled={first === undefined}
              title={sentence(each.outcome)}
              onClick={() => show(first)}
            >
              <code>{each.title}</code>
              <span class="quiet clipped">{each.pass?.[0] ?? each.outcome.split(";")[0]}</span>
            </button>
          </li>
        );
      })}
      {parted.length > mostListed && <li class="fold">The function list has the others.</li>}
    </ol>
  );
}

function countFunctions(list: Parting[]): number {
  return list.filter(({ isFunction }) => isFunction).length;
}

function Timeline({
  name,
  side,
  rows,
  of,
}: {
  name: string;
  side: 0 | 1;
  rows: LogRow[];
  of: Parting;
}) {
  const showsEarlier = useSignal(false);
  const position = runPositions.value?.[side];
  const chosen = position === undefined ? undefined : rowBefore(rows, position);
  const first = of.pass && rowBefore(rows, of.pass[1][side]);
  const earlier = first ? rows.indexOf(first) : 0;
  const isCut = !showsEarlier.value && (position === undefined || position > (first?.step ?? -1));
  const choose = (at: number) =>
    batch(() => {
      const [one, other] = runPositions.value ?? of.positions;
      chosenPositions.value = side === 0 ? [at, other] : [one, at];
      chosenRange.value = chosenAgainst.value = undefined;
    });
  return (
    <section aria-label={name}>
      <h3 class="clipped" title={name}>
        <span class={side === 0 ? "removed" : "added"}>{side === 0 ? "−" : "+"}</span> {name}
      </h3>
      <StepList
        label={`Steps of ${name}`}
        rows={isCut ? rows.slice(earlier) : rows}
        chosenKey={position}
        isPinned={(row) => row === chosen || row === first}
        render={(row) => (
          <Step
            key={row.step}
            row={row}
            isChosen={row === chosen}
            onChoose={() => choose(row.step + 1)}
          />
        )}
      >
        {earlier > 0 && (
          <Unfolder isOpen={showsEarlier}>{plural(earlier, "earlier step")}</Unfolder>
        )}
        {(!isCut || earlier === 0) && (
          <li class="pass" data-chosen={position !== undefined && !chosen}>
            <span class="step-number" />
            <button
              class="pass-name"
              aria-pressed={position !== undefined && !chosen}
              onClick={() => choose(0)}
            >
              <b>Start</b>
            </button>
          </li>
        )}
      </StepList>
    </section>
  );
}
