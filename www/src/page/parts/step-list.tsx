// A list of steps, in which those that did nothing take one line in all.

import { useSignal } from "@preact/signals";
import type { Signal } from "@preact/signals";
import { ChevronRight, MessageSquareText } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { LogRow, Tally } from "../../engine/protocol";
import { Counts, plural } from "../widgets/small";

const mostListed = 3000;

interface ListProps {
  label: string;
  rows: LogRow[];
  /** The chosen step is brought into sight whenever this changes. */
  chosenKey: unknown;
  /** Whether a step is listed though it did nothing. */
  isPinned: (row: LogRow) => boolean;
  render: (row: LogRow) => ComponentChildren;
  /** The items before the steps. */
  children?: ComponentChildren;
}

export function StepList({ label, rows, chosenKey, isPinned, render, children }: ListProps) {
  const list = useRef<HTMLOListElement>(null);
  const showsAll = useSignal(false);
  useLayoutEffect(() => {
    const [box, item] = [
      list.current,
      list.current?.querySelector<HTMLElement>("[data-chosen=true]"),
    ];
    if (!box || !item) return;
    // `scrollIntoView` would move the page too, on a phone.
    const lowest = item.offsetTop + 2 * item.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(item.offsetTop - item.offsetHeight, Math.max(box.scrollTop, lowest));
  }, [chosenKey, rows.length, showsAll.value]);
  const isHidden = (row: LogRow) => row.folded && !isPinned(row);
  const hidden = rows.filter(isHidden);
  const unprinted = hidden.filter((row) => row.unprinted).length;
  const counts = [
    hidden.length > unprinted && `${plural(hidden.length - unprinted, "step")} without change`,
    unprinted > 0 && `${plural(unprinted, "step")} not printed`,
  ];
  const listed = showsAll.value ? rows : rows.filter((row) => !isHidden(row));
  return (
    <ol ref={list} class="passes steps" aria-label={label}>
      {children}
      {listed.slice(0, mostListed).map(render)}
      {listed.length > mostListed && <li class="fold">A search finds the later steps.</li>}
      {hidden.length > 0 && (
        <Unfolder isOpen={showsAll}>{counts.filter(Boolean).join(", ")}</Unfolder>
      )}
    </ol>
  );
}

export function Unfolder({
  isOpen,
  children,
}: {
  isOpen: Signal<boolean>;
  children: ComponentChildren;
}) {
  return (
    <li class="fold">
      <button aria-expanded={isOpen.value} onClick={() => (isOpen.value = !isOpen.value)}>
        <ChevronRight />
        <span class="clipped">{children}</span>
      </button>
    </li>
  );
}

interface StepProps {
  row: LogRow;
  isChosen: boolean;
  /** Where passes can be disabled. One that cannot has no name. */
  tick?: { name: string | undefined; isOn: boolean; toggle: (name: string) => void } | undefined;
  tally?: Tally | undefined;
  onChoose: (event: MouseEvent) => void;
  /** What stands at the end of its line. */
  children?: ComponentChildren;
}

export function Step({ row, isChosen, tick, tally, onChoose, children }: StepProps) {
  const { step, pass, line, changed, machine, partial, uncertain, unprinted, remarks } = row;
  const quietly = unprinted ? "not printed" : "no change";
  return (
    <li class="pass" data-chosen={isChosen} data-changed={changed} data-ticked={tick?.isOn}>
      {tick ? <Tick pass={pass} {...tick} /> : <span class="step-number">{step + 1}</span>}
      <button
        class="pass-name"
        aria-pressed={isChosen}
        title={line > 0 && !tick ? `${pass}, at line ${line.toLocaleString("en")}` : pass}
        onClick={onChoose}
      >
        <code>{tick?.name ?? pass}</code>
        {machine && <span class="badge quiet">{row.onlyDrawn === "assembly" ? "asm" : "MIR"}</span>}
        {partial && <span class="badge accent">partial</span>}
        {uncertain && <span class="badge warning">uncertain</span>}
        {remarks > 0 && <RemarkCount count={remarks} />}
        {tally && <Counts tally={tally} />}
        {!changed && <span class="counts quiet">{tick?.isOn === false ? "off" : quietly}</span>}
      </button>
      {children}
    </li>
  );
}

function Tick({ pass, name, isOn, toggle }: NonNullable<StepProps["tick"]> & { pass: string }) {
  return (
    <input
      type="checkbox"
      aria-label={name ?? pass}
      title={name ? "Every run of this pass" : "LLVM does not let this pass be disabled"}
      checked={isOn}
      disabled={!name}
      onChange={() => name && toggle(name)}
    />
  );
}

export function RemarkCount({ count }: { count: number }) {
  return (
    <span
      class="remark-count"
      role="img"
      aria-label={plural(count, "remark")}
      title={plural(count, "remark")}
    >
      <MessageSquareText />
      {count}
    </span>
  );
}
