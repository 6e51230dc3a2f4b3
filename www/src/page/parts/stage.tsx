import { ChevronLeft, ChevronRight, PanelLeftClose, PanelLeftOpen } from "lucide-preact";
import type { Tab } from "../../controller/choices";
import { sidebarFolded } from "../model/actions";
import { absentTabs, activity, against, chosenPasses, crash, functions } from "../model/controller";
import { isLoadingLog, layout, mode, reading, step, stops, tab } from "../model/controller";
import { hasNoRun, hasVerdict, isLoneText } from "../model/controller";
import { availability } from "../model/clang";
import { clangLanguage, hasFailed } from "../model/compilation";
import { useShortcuts } from "../widgets/shortcuts";
import { IconButton } from "../widgets/small";
import { ClangOffer } from "./clang-offer";
import { FunctionChoice } from "./function-choice";
import { GraphView } from "./graph-view";
import { Activity, DraftNotices, Notices } from "./notices";
import { IrView, TextDiffView } from "./text-views";
import { TraceView } from "./trace-view";
import { VerdictLine } from "./verdict";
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

export function Stage() {
  useShortcuts({ "[": () => step(-1), "]": () => step(1) });
  const folded = sidebarFolded.value;
  const runsPasses = mode.value === "passes";
  const lacksClang = clangLanguage.value !== undefined && availability.value.kind !== "ready";
  const isRefused = clangLanguage.value
    ? hasFailed.value
    : runsPasses && reading.value?.drawn === false;
  const stale = isRefused || crash.value !== undefined;
  const count = functions.value?.list.length;
  const isWaiting = activity.value !== undefined || isLoadingLog.value;
  const isEmpty = runsPasses ? count === 0 && tab.value !== "ir" : !count && !isWaiting;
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
        <FunctionChoice />
        <Stepper />
        <Tabs />
      </div>
      <DraftNotices />
      <div class="notices" data-floating={stale}>
        <Notices />
      </div>
      {hasVerdict.value && Boolean(count) && <VerdictLine />}
      <div class="view" role="tabpanel" aria-labelledby={`tab-${tab.value}`} data-stale={stale}>
        <GraphView hidden={!layout.value || lacksClang} />
        {tab.value === "text" && <TextDiffView />}
        {tab.value === "ir" && <IrView />}
        {tab.value === "trace" && <TraceView />}
        {lacksClang ? <ClangOffer /> : isEmpty && <Welcome />}
        <Activity />
      </div>
    </section>
  );
}

function Stepper() {
  const disabled = stops.value.length === 0;
  if (mode.value === "compare" || hasNoRun.value) return <div class="stepper" />;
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
        {chosenPasses.value === undefined ? (
          `Whole ${mode.value === "log" ? "log" : "pipeline"}`
        ) : against.value?.earlier ? (
          chosenPasses.value
        ) : (
          <code>{chosenPasses.value}</code>
        )}
      </output>
    </div>
  );
}

function Tabs() {
  const tabs = allTabs.filter(([id]) => !absentTabs.value.includes(id));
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
          {id === "diff" && isLoneText.value ? "Graph" : label}
        </button>
      ))}
    </div>
  );
}
