import { signal } from "@preact/signals";
import { ArrowDown, ArrowUp, FoldVertical, Layers, Maximize } from "lucide-preact";
import { Minus, Play, Plus, Search, Workflow } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { overlayNames } from "../../controller/overlays";
import { ignoreAbandoned } from "../../engine/client";
import type { OverlayKind, Scene } from "../../engine/protocol";
import { canOverlay, canRun, caption, engine, isRunning, mounted } from "../model/controller";
import { overlayKind, pose, running, selected, selection, subject, tab } from "../model/controller";
import {
  dataflow,
  isLoneText,
  onlyDrawn,
  toggleFolding,
  viewport,
  whyNotDrawn,
  zoomBy,
} from "../model/controller";
import { openSearch, searching } from "../model/search";
import { isSourceOpen } from "../model/source-code";
import { useShortcuts } from "../widgets/shortcuts";
import { signs } from "../../graph/signs";
import { IconButton, plural, Toggle } from "../widgets/small";
import { GraphSearch } from "./graph-search";
import { Inspector } from "./inspector";
import { NoiseButton } from "./noise";
import { StepRemarks } from "./remarks";
import { RunPanel } from "./run-panel";
import { Signature } from "./signature";
import { SourceButton, SourcePane } from "./source-pane";

/** The index of the change that the user went to last. */
const visited = signal<number>();
for (const choice of [subject, tab]) choice.subscribe(() => (visited.value = undefined));

function visit(direction: 1 | -1): void {
  const scene = mounted.value?.scene;
  const count = scene?.changes.length ?? 0;
  const index = ((visited.value ?? (direction > 0 ? -1 : 0)) + direction + count) % count;
  const change = scene?.changes[index];
  if (!change) return;
  visited.value = index;
  viewport.reveal(change);
  viewport.flash(change.block);
}

function selectNeighbour(forward: boolean): void {
  const scene = mounted.value?.scene;
  if (!scene) return;
  engine()
    .call("neighbour", [scene.id, selected.value?.anchor, forward])
    .then((anchor) => {
      if (anchor) selection.value = { anchor, origin: "list" };
    }, ignoreAbandoned);
}

export function GraphView({ hidden }: { hidden: boolean }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.prepend(viewport.element), []);
  const [zoomIn, zoomOut] = [() => zoomBy(1.4), () => zoomBy(1 / 1.4)];
  useShortcuts({
    n: () => visit(1),
    p: () => visit(-1),
    j: () => selectNeighbour(true),
    k: () => selectNeighbour(false),
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    r: toggleRun,
    f: toggleFolding,
    "/": (event) => {
      if (hidden) return;
      event.preventDefault();
      openSearch();
    },
    "0": () => viewport.fit(),
    Escape: () => (selection.value = undefined),
  });

  const scene = mounted.value?.scene;
  return (
    <div class="graph" hidden={hidden}>
      {scene && <Signature line={scene.briefSignature} sides={scene.signature} />}
      {isRunning.value && <RunPanel />}
      <StepRemarks />
      <div class="beside">
        <div ref={host} class="canvas">
          {whyNotDrawn.value && <p class="empty prose quiet">{whyNotDrawn.value}</p>}
          {searching.value && <GraphSearch />}
          <Inspector />
        </div>
        {isSourceOpen.value && <SourcePane />}
      </div>
      {caption.value && <p class="caption">{caption.value}</p>}
      <footer class="status">
        {scene && <Summary scene={scene} />}
        <SourceButton />
        {canRun.value && <RunButton />}
        {scene?.offersDataflow && <DataflowButton />}
        {canOverlay.value && <OverlayChoice />}
        <Toggle
          icon={FoldVertical}
          label="Fold"
          title="Fold what did not change, and long runs of lines (F)"
          isOn={scene?.folding ?? false}
          onClick={toggleFolding}
        />
        <NoiseButton />
        <IconButton icon={Search} label="Search the graph" shortcut="/" onClick={openSearch} />
        {!isLoneText.value && <Changes count={scene?.changes.length ?? 0} />}
        <div class="cluster">
          <IconButton icon={Minus} label="Zoom out" shortcut="−" onClick={zoomOut} />
          <Percentage />
          <IconButton icon={Plus} label="Zoom in" shortcut="+" onClick={zoomIn} />
          <IconButton icon={Maximize} label="Fit" shortcut="0" onClick={() => viewport.fit()} />
        </div>
      </footer>
    </div>
  );
}

/** Doubles as the legend. */
function Summary({ scene }: { scene: Scene }) {
  const [before, after] = scene.sizes;
  const kinds = (["added", "removed", "changed", "moved"] as const).filter(
    (kind) => scene.tally[kind],
  );
  return (
    <p class="legend" role="status">
      {kinds.map((kind) => (
        <span class={kind}>
          <b>{signs[kind] + scene.tally[kind].toLocaleString("en")}</b> {kind}
        </span>
      ))}
      <span class="quiet">
        {before !== after && `${before.toLocaleString("en")} → `}
        {plural(after, scene.noun)}
      </span>
      {onlyDrawn.value && !isLoneText.value && (
        <span
          class="quiet wide-only"
          title="Our passes, tests and proofs are for LLVM IR and SPIR-V"
        >
          No verdicts for {onlyDrawn.value}
        </span>
      )}
    </p>
  );
}

/** The path is an overlay too, so it takes the place of any other. */
function toggleRun(): void {
  if (!canRun.value) return;
  running.value = !running.value;
  if (running.value) overlayKind.value = undefined;
}

function RunButton() {
  return (
    <Toggle
      icon={Play}
      label="Run"
      title="Run the function before and after (R)"
      isOn={running.value}
      onClick={toggleRun}
    />
  );
}

function DataflowButton() {
  const toggle = () => {
    selection.value = undefined;
    dataflow.value = !dataflow.value;
  };
  return (
    <Toggle
      icon={Workflow}
      label="Dataflow"
      title="Draw a node for each operation, and an edge for each value"
      isOn={dataflow.value}
      onClick={toggle}
    />
  );
}

function OverlayChoice() {
  return (
    <label class="button overlay-choice" data-on={overlayKind.value !== undefined}>
      <Layers />
      <select
        aria-label="Overlay"
        value={overlayKind.value ?? ""}
        onChange={({ currentTarget: { value } }) => {
          overlayKind.value = value ? (value as OverlayKind) : undefined;
        }}
      >
        <option value="">No overlay</option>
        {Object.entries(overlayNames).map(([kind, name]) => (
          <option value={kind}>{name}</option>
        ))}
      </select>
    </label>
  );
}

function Changes({ count }: { count: number }) {
  const at = visited.value;
  const disabled = count === 0;
  return (
    <div class="cluster">
      <IconButton
        icon={ArrowUp}
        label="Previous change"
        shortcut="P"
        disabled={disabled}
        onClick={() => visit(-1)}
      />
      <output aria-label="Changes">
        {at === undefined ? plural(count, "change") : `${at + 1} of ${count}`}
      </output>
      <IconButton
        icon={ArrowDown}
        label="Next change"
        shortcut="N"
        disabled={disabled}
        onClick={() => visit(1)}
      />
    </div>
  );
}

/** A separate part, so that zooming renders nothing else. */
function Percentage() {
  const percent = pose.value.k * 100;
  const isMap = mounted.value?.scene.isMap;
  const title = isMap ? "Back to the instructions. A click on a card opens it." : "Zoom to 100%";
  return (
    <button class="button percentage" title={title} onClick={() => viewport.zoomTo(1)}>
      {isMap ? "Map" : `${percent.toFixed(percent < 1 ? 1 : 0)}%`}
    </button>
  );
}
