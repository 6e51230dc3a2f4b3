import { ChevronLeft, ChevronRight, ChevronsUpDown } from "lucide-preact";
import { PanelLeftClose, PanelLeftOpen } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { goToFunction, sidebarFolded } from "../model/actions";
import {
  absentTabs,
  chosenRange,
  mode,
  rows,
  step as stepThroughPipeline,
  tab,
} from "../model/input";
import type { Tab } from "../model/input";
import { isLoadingLog, logRows, stepThroughLog } from "../model/log";
import { activity, crash, functionName, functions, layout, reading } from "../model/results";
import { rowName } from "../model/rows";
import { Picker } from "../widgets/picker";
import { Popover } from "../widgets/popover";
import { useShortcuts } from "../widgets/shortcuts";
import { IconButton, plural, StatusSign } from "../widgets/small";
import { GraphView } from "./graph-view";
import { Activity, DraftNotices, Notices } from "./notices";
import { IrView, TextDiffView } from "./text-views";
import { TraceView } from "./trace-view";
import { Welcome } from "./welcome";

const allTabs: [Tab, string][] = [
  ["diff", "Diff"],
  ["split", "Side by side"],
  ["before", "Before"],
  ["after", "After"],
  ["text", "Text"],
  ["ir", "IR"],
  ["calls", "Calls"],
  ["trace", "Trace"],
];

function step(direction: 1 | -1): void {
  if (mode.value === "passes") stepThroughPipeline(direction);
  if (mode.value === "log") stepThroughLog(direction);
}

export function Stage() {
  useShortcuts({ "[": () => step(-1), "]": () => step(1) });
  const folded = sidebarFolded.value;
  const isOwn = mode.value === "passes";
  const stale = (isOwn && reading.value?.drawn === false) || crash.value !== undefined;
  const count = functions.value?.list.length;
  const isWaiting = activity.value !== undefined || isLoadingLog.value;
  const isEmpty = isOwn ? count === 0 && tab.value !== "ir" : !count && !isWaiting;
  return (
    <section class="stage" aria-label="Result">
      <div class="toolbar">
        <span class="fold">
          <IconButton
            icon={folded ? PanelLeftOpen : PanelLeftClose}
            label={folded ? "Show the sidebar" : "Hide the sidebar"}
            onClick={() => (sidebarFolded.value = !folded)}
          />
        </span>
        <FunctionPicker />
        <Stepper />
        <Tabs />
      </div>
      <DraftNotices />
      <div class="notices" data-floating={stale}>
        <Notices />
      </div>
      <div
        class="view"
        role="tabpanel"
        aria-labelledby={`tab-${tab.value}`}
        data-stale={stale}
      >
        <GraphView hidden={!layout.value} />
        {tab.value === "text" && <TextDiffView />}
        {tab.value === "ir" && <IrView />}
        {tab.value === "trace" && <TraceView />}
        {isEmpty && <Welcome />}
        <Activity />
      </div>
    </section>
  );
}

function FunctionPicker() {
  const all = functions.value?.list;
  const [items, changed] = useMemo(() => {
    const differing = all?.filter(({ status }) => status !== "same") ?? [];
    const same = all?.filter(({ status }) => status === "same") ?? [];
    return [[...differing, ...same], differing.length];
  }, [all]);
  const current = items.find(({ name }) => name === functionName.value);
  const button = (
    <>
      <code class="clipped">{current ? `@${current.title}` : "no function"}</code>
      {items.length > 1 && <span class="quiet">of {items.length.toLocaleString("en")}</span>}
      <ChevronsUpDown />
    </>
  );
  return (
    <Popover label="Function" button={button} buttonClass="button outlined function" width={480}>
      {(close) => (
        <Picker
          label="Search functions"
          items={items}
          current={current}
          texts={({ name, title }) => [title, name]}
          rowHeight={28}
          render={({ name, title, status, size }) => (
            <>
              <StatusSign status={status} />
              <code class="clipped" title={name}>
                {title}
              </code>
              <small>{size}</small>
            </>
          )}
          onPick={({ name }) => {
            goToFunction(name);
            close();
          }}
          footer={`${changed.toLocaleString("en")} of ${plural(items.length, "function")} changed`}
        />
      )}
    </Popover>
  );
}

function Stepper() {
  const range = chosenRange.value;
  const isLog = mode.value === "log";
  const isChosen = ({ step }: { step: number }) => range && range.from <= step && step < range.to;
  const names =
    (isLog
      ? logRows.value?.filter(isChosen).map(({ pass }) => pass)
      : rows.value?.slice(range?.from, range?.to).map(rowName)) ?? [];
  const ends = names.length > 1 ? [names[0], names.at(-1)] : names;
  const disabled = !(isLog ? logRows : rows).value?.length;
  if (mode.value === "compare") return <div class="stepper" />;
  return (
    <div class="stepper">
      <IconButton
        icon={ChevronLeft}
        label="Previous pass"
        shortcut="["
        disabled={disabled}
        onClick={() => step(-1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next pass"
        shortcut="]"
        disabled={disabled}
        onClick={() => step(1)}
      />
      <output class="clipped" aria-label="Passes shown">
        {range ? <code>{ends.join(" … ")}</code> : `Whole ${isLog ? "log" : "pipeline"}`}
      </output>
    </div>
  );
}

function Tabs() {
  const tabs = allTabs.filter(([id]) => !absentTabs[mode.value].includes(id));
  const onKeyDown = (event: KeyboardEvent) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    const index = tabs.findIndex(([id]) => id === tab.value) + direction;
    tab.value = tabs.at(index % tabs.length)?.[0] ?? "diff";
    document.getElementById(`tab-${tab.value}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="View" onKeyDown={onKeyDown}>
      {tabs.map(([id, label]) => (
        <button
          id={`tab-${id}`}
          role="tab"
          aria-selected={tab.value === id}
          tabIndex={tab.value === id ? 0 : -1}
          onClick={() => (tab.value = id)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
