import { signal } from "@preact/signals";
import { ArrowDown, ArrowUp, FoldVertical, Layers, Maximize } from "lucide-preact";
import { Minus, Play, Plus, Search } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ignoreAbandoned } from "../../engine/client";
import type { OverlayKind, Scene } from "../../engine/protocol";
import { foldChoice, mode, overlayKind, running, selection, tab } from "../model/input";
import { mounted, overlays, scale, viewport } from "../model/picture";
import { drawing, drawingLimit, engine, subject } from "../model/results";
import { openSearch, searching } from "../model/search";
import { useShortcuts } from "../widgets/shortcuts";
import { IconButton, plural, signs } from "../widgets/small";
import { GraphSearch } from "./graph-search";
import { Inspector } from "./inspector";
import { RunPanel } from "./run-panel";
import { Signature } from "./signature";

const overlayNames: Record<OverlayKind, string> = {
  dominators: "Dominator tree",
  postDominators: "Post-dominator tree",
  frontier: "Dominance frontier",
  loops: "Loops",
  liveness: "Live values",
};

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
  engine.call("neighbour", [scene.id, selection.value?.anchor, forward]).then((anchor) => {
    if (anchor) selection.value = { anchor, origin: "list" };
  }, ignoreAbandoned);
}

export function GraphView({ hidden }: { hidden: boolean }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.prepend(viewport.element), []);
  const zoomBy = (factor: number) => () => viewport.zoomTo(scale.value * factor);
  useShortcuts({
    n: () => visit(1),
    p: () => visit(-1),
    j: () => selectNeighbour(true),
    k: () => selectNeighbour(false),
    "+": zoomBy(1.4),
    "=": zoomBy(1.4),
    "-": zoomBy(1 / 1.4),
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

  const caption = Object.values(overlays.value ?? {}).at(-1)?.caption;
  return (
    <div class="graph" hidden={hidden}>
      {scene && <Signature lines={scene.signature} />}
      {running.value && tab.value !== "calls" && <RunPanel />}
      <div ref={host} class="canvas">
        {subject.value &&
          !drawing.value &&
          !drawing.pending.value && (
            <p class="empty prose quiet">
              {drawingLimit.value
                ? `Not drawn: ${drawingLimit.value}.`
                : `The function does not exist at this point of the ${mode.value === "log" ? "log" : "pipeline"}.`}
            </p>
          )}
        {searching.value && <GraphSearch />}
        <Inspector />
      </div>
      {caption && <p class="caption">{caption}</p>}
      <footer class="status">
        {scene && <Summary scene={scene} />}
        {tab.value !== "calls" && mode.value !== "log" && <RunButton />}
        {tab.value !== "calls" && <OverlayChoice />}
        <button
          class="button toggle"
          aria-label="Fold"
          aria-pressed={scene?.folding ?? false}
          title="Fold what did not change (F)"
          onClick={toggleFolding}
        >
          <FoldVertical />
          <span>Fold</span>
        </button>
        <IconButton icon={Search} label="Search the graph" shortcut="/" onClick={openSearch} />
        <Changes count={scene?.changes.length ?? 0} />
        <div class="cluster">
          <IconButton icon={Minus} label="Zoom out" shortcut="−" onClick={zoomBy(1 / 1.4)} />
          <Percentage />
          <IconButton icon={Plus} label="Zoom in" shortcut="+" onClick={zoomBy(1.4)} />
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
    </p>
  );
}

function toggleFolding(): void {
  foldChoice.value = !(foldChoice.value ?? mounted.value?.scene.folding);
}

/** The path is an overlay too, so it takes the place of any other. */
function toggleRun(): void {
  running.value = !running.value && mode.value !== "log";
  if (running.value) overlayKind.value = undefined;
}

function RunButton() {
  return (
    <button
      class="button toggle"
      aria-label="Run"
      aria-pressed={running.value}
      title="Run the function before and after (R)"
      onClick={toggleRun}
    >
      <Play />
      <span>Run</span>
    </button>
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

/** On its own, so that zooming renders nothing else. */
function Percentage() {
  const percent = scale.value * 100;
  return (
    <button class="button percentage" title="Zoom to 100%" onClick={() => viewport.zoomTo(1)}>
      {percent.toFixed(percent < 1 ? 1 : 0)}%
    </button>
  );
}
