import { effect, signal } from "@preact/signals";
import { ArrowDown, ArrowUp, Layers, Maximize, Minus, Play, Plus } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ignoreAbandoned } from "../../engine/client";
import type { Overlay, OverlayKind, Scene, View } from "../../engine/protocol";
import { Viewport } from "../../graph/viewport";
import { trial } from "../model/execution";
import { mode, openFunction, overlayKind, running, selection, tab } from "../model/input";
import { resource } from "../model/resource";
import { details, drawing, engine, layout, subject } from "../model/results";
import { theme } from "../model/theme";
import { useShortcuts } from "../widgets/shortcuts";
import { IconButton, plural, signs } from "../widgets/small";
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

const scale = signal(1);
/** The index of the change that the user went to last. */
const visited = signal<number>();

const viewport = new Viewport({
  pick(hit) {
    selection.value = hit && { anchor: hit.anchor, origin: "picture" };
    if (hit) viewport.pin(hit.block);
  },
  open({ block }) {
    if (tab.value === "calls") openFunction(drawing.value?.scene.blocks[block]?.function);
  },
  zoom: (to) => (scale.value = to),
});

/** The drawing that is in the document, a moment after the engine has made it. */
const mounted = resource(async () => {
  const next = drawing.value;
  visited.value = undefined;
  // Behind a text view the picture stays, and with it the place that the user was looking at.
  if (next || layout.peek()) await viewport.show(next);
  return next;
});

const overlays = resource(async (signal) => {
  const [shown, anchor] = [mounted.value, selection.value?.anchor];
  const kind = overlayKind.value;
  if (!kind && trial.value && trial.value.scene === shown?.scene.id)
    return { ...trial.value.paths };
  if (!shown || (!kind && tab.peek() !== "calls")) return;
  const found: Partial<Record<View, Overlay>> = {};
  for (const { view } of shown.shells) {
    const args = [shown.scene.id, view, kind ?? "loops", anchor] as const;
    found[view] = await engine.call("overlay", [...args], signal);
  }
  return found;
});

effect(() => viewport.setTheme(theme.value));
effect(() => viewport.select(selection.value?.anchor));
effect(() => viewport.setOverlays(overlays.value ?? {}));

// What was chosen elsewhere is brought into view once, and from then on held still.
const revealed = new WeakSet();
effect(() => {
  const [chosen, found] = [selection.value, details.value];
  if (!chosen || chosen.origin === "picture" || found?.anchor !== chosen.anchor) return;
  if (!found.place || found.scene !== mounted.value?.scene.id || revealed.has(chosen)) return;
  revealed.add(chosen);
  viewport.reveal(found.place);
  viewport.pin(found.place.block);
});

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
        {subject.value && !drawing.value && !drawing.pending.value && (
          <p class="empty prose quiet">
            The function does not exist at this point of the{" "}
            {mode.value === "log" ? "log" : "pipeline"}.
          </p>
        )}
        <Inspector />
      </div>
      {caption && <p class="caption">{caption}</p>}
      <footer class="status">
        {scene && <Summary scene={scene} />}
        {tab.value !== "calls" && mode.value !== "log" && <RunButton />}
        {tab.value !== "calls" && <OverlayChoice />}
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
  const [before, after] = ["added", "removed"].map(
    (absent) => scene.blocks.filter(({ status }) => status !== absent).length,
  );
  const kinds = (["added", "removed", "changed", "moved"] as const).filter(
    (kind) => scene.tally[kind],
  );
  return (
    <p class="legend" role="status">
      <span class="quiet">
        {before !== after && `${before?.toLocaleString("en") ?? ""} → `}
        {plural(after ?? 0, tab.value === "calls" ? "function" : "block")}
      </span>
      {kinds.map((kind) => (
        <span class={kind}>
          <b>{signs[kind] + scene.tally[kind].toLocaleString("en")}</b> {kind}
        </span>
      ))}
    </p>
  );
}

/** The path is an overlay too, so it takes the place of any other. */
function toggleRun(): void {
  running.value = !running.value && mode.value !== "log";
  if (running.value) overlayKind.value = undefined;
}

function RunButton() {
  return (
    <button
      class="button run-button"
      aria-pressed={running.value}
      title="Run the function before and after (R)"
      onClick={toggleRun}
    >
      <Play />
      Run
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
