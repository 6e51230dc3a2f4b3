import { computed, signal } from "@preact/signals";
import { GripVertical, X } from "lucide-preact";
import { Fragment } from "preact";
import { moveRow, rowName, sharedGroups } from "../../controller/rows";
import type { Row } from "../../controller/rows";
import type { Level } from "../../engine/protocol";
import { catalog, chooseRow, chosenRange, functions, outcome } from "../model/controller";
import { partings, rearrange, rows, rowsOutdated, source, tick } from "../model/controller";
import { rememberPipeline } from "../model/pipeline";
import { tallies } from "../model/tallies";
import { verdicts } from "../model/verdicts";
import { Counts, duration, IconButton, plural } from "../widgets/small";
import { VerdictBadge } from "./verdict";

const managers: Record<Level, string> = {
  module: "on the module",
  scc: "for each SCC, callees first",
  function: "for each function",
};
const dragged = signal<number>();
const hasSeveralFunctions = computed(() => functions.value?.list[1]?.isFunction === true);
/** It goes by the input and not by the counts, so that no row moves at a toggle. */
const hasLongCounts = computed(
  () => hasSeveralFunctions.value || (source.value?.text.length ?? 0) > 4000,
);

export function PassList() {
  const list = rows.value ?? [];
  // Beside a second pipeline, no chosen steps means the picture of both.
  const all = partings.value ? { from: 0, to: list.length } : undefined;
  const isWhole = !chosenRange.value && !all;
  return (
    <ol class="passes" data-long-counts={hasLongCounts.value} inert={rowsOutdated.value}>
      <li class="pass whole" data-chosen={isWhole}>
        <button class="pass-name" aria-pressed={isWhole} onClick={() => (chosenRange.value = all)}>
          <span>{list.length > 0 ? "Whole pipeline" : "No passes: the input as it is"}</span>
          {outcome.value && list.length > 0 && (
            <Figures
              of="whole"
              functions={outcome.value.changed}
              milliseconds={outcome.value.milliseconds}
            />
          )}
        </button>
        <VerdictBadge verdict={verdicts.value.get("whole")} range={undefined} />
      </li>
      {list.map((row, index) => {
        const depth = sharedGroups(list[index - 1], row).length;
        return (
          <Fragment key={row.key}>
            {row.groups.slice(depth).map((group, deeper) => (
              <li class="manager" style={{ "--depth": depth + deeper }}>
                <code>{group.name}</code> {managers[group.level]}
              </li>
            ))}
            <PassRow key="row" row={row} index={index} list={list} />
          </Fragment>
        );
      })}
    </ol>
  );
}

function PassRow({ row, index, list }: { row: Row; index: number; list: Row[] }) {
  const range = chosenRange.value;
  const chosen = range !== undefined && range.from <= index && index < range.to;
  const entry = catalog.value?.passes.find(({ name }) => name === row.name);
  const required = entry?.skippable === false;
  const name = rowName(row);

  const choose = ({ shiftKey }: MouseEvent) => {
    if (shiftKey && range) {
      chosenRange.value = { from: Math.min(range.from, index), to: Math.max(range.to, index + 1) };
    } else if (chosen && range.to - range.from === 1) chosenRange.value = undefined;
    else chooseRow(index);
  };
  const toggle = () => {
    rememberPipeline(`${row.ticked ? "unticking" : "ticking"} ${name}`);
    tick(index, !row.ticked);
  };
  const remove = () => {
    rememberPipeline(`removing ${name}`);
    rearrange(list.toSpliced(index, 1));
    focusLater((list[index + 1] ?? list[index - 1])?.key, ".pass-name");
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const onGrip = (event.target as Element).matches(".grip");
    if (event.key === "Delete") remove();
    else if (!direction) return;
    else if (event.altKey || onGrip) {
      if (list[index + direction]) rememberPipeline(`moving ${name}`);
      rearrange(moveRow(list, index, index + direction));
      focusLater(row.key, onGrip ? ".grip" : ".pass-name");
    } else focusLater(list[index + direction]?.key, ".pass-name");
    event.preventDefault();
  };

  return (
    <li
      class="pass"
      data-key={row.key}
      data-chosen={chosen}
      data-ticked={row.ticked}
      data-applies={!entry?.skipReason}
      data-dragged={dragged.value === row.key}
      style={{ "--depth": row.groups.length }}
      onKeyDown={onKeyDown}
    >
      <input
        type="checkbox"
        aria-label={name}
        checked={row.ticked}
        disabled={required}
        title={required ? "This pass cannot be skipped" : undefined}
        onChange={toggle}
      />
      <button
        class="pass-name"
        aria-pressed={chosen}
        title={entry?.skipReason ? `Skipped, as ${entry.skipReason}` : entry?.description}
        onClick={choose}
      >
        <code>
          {name}
          <span class="quiet">{row.text.slice(name.length)}</span>
        </code>
        {entry?.skipReason ? (
          <span class="counts quiet">not for {catalog.value?.dialect}</span>
        ) : (
          <Effect row={row} />
        )}
      </button>
      <VerdictBadge verdict={verdicts.value.get(row.key)} range={{ from: index, to: index + 1 }} />
      <button
        class="button icon grip"
        aria-label={`Move ${name}`}
        title="Drag, or use the arrow keys, to move"
        onPointerDown={(event) => drag(event, row)}
      >
        <GripVertical />
      </button>
      <IconButton
        icon={X}
        label={`Remove ${name}`}
        // The second half of a double click lands on the row that has moved up.
        onClick={({ detail }) => detail < 2 && remove()}
      />
    </li>
  );
}

/** What the row did to the function on screen, and to how many functions in all. */
function Effect({ row }: { row: Row }) {
  const result = outcome.value?.rows.find(({ key }) => key === row.key);
  if (!row.ticked || !result) return null;
  if (result.failed) return <span class="badge error">failed</span>;
  if (!result.ran) return <span class="counts quiet">not run</span>;
  return <Figures of={row.key} functions={result.edited} milliseconds={result.milliseconds} />;
}

function Figures(props: { of: number | "whole"; functions: number; milliseconds: number }) {
  const { of, functions: reach, milliseconds } = props;
  const count = tallies.value?.get(of);
  const elsewhere = count?.changesOutside ? "outside functions" : "no change";
  return (
    <>
      {count &&
        (count.tally ? (
          <Counts tally={count.tally} />
        ) : (
          <span class="counts quiet">{reach > 0 ? "not here" : elsewhere}</span>
        ))}
      {hasSeveralFunctions.value && (
        <span
          class="reach quiet"
          title={`${of === "whole" ? "Changed" : "Edited"} ${plural(reach, "function")} in ${duration(milliseconds)}`}
        >
          {reach > 0 && `${reach.toLocaleString("en")} fn`}
        </span>
      )}
    </>
  );
}

/** Listens on the window, because a row that moves in the document loses pointer capture. */
function drag(start: PointerEvent, held: Row): void {
  start.preventDefault();
  const { key } = held;
  let hasMoved = false;
  dragged.value = key;
  const gesture = new AbortController();
  const { signal } = gesture;
  const end = () => {
    dragged.value = undefined;
    gesture.abort();
  };
  const move = ({ clientX, clientY }: PointerEvent) => {
    const under = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-key]");
    const list = rows.value ?? [];
    const from = list.findIndex((row) => row.key === key);
    const to = list.findIndex((row) => String(row.key) === under?.dataset.key);
    if (to < 0 || to === from) return;
    if (!hasMoved) rememberPipeline(`moving ${rowName(held)}`);
    hasMoved = true;
    rearrange(moveRow(list, from, to));
  };
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/** Waits for the list to be rendered, since an element that moves loses the focus. */
function focusLater(key: number | undefined, part: string): void {
  if (key === undefined) return;
  setTimeout(() => document.querySelector<HTMLElement>(`[data-key="${key}"] ${part}`)?.focus());
}
