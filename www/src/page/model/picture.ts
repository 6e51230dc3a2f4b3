// The viewport, and how it follows the drawing, the selection and the overlay.

import { effect, signal } from "@preact/signals";
import type { Overlay, View } from "../../engine/protocol";
import { Viewport } from "../../graph/viewport";
import { currentTrial } from "./execution";
import { openFunction, overlayKind, selection, tab } from "./input";
import { resource } from "./resource";
import { details, drawing, engine, functionName, layout, unfolding } from "./results";
import { theme } from "./theme";

export const scale = signal(1);

export const viewport = new Viewport({
  pick(hit) {
    selection.value = hit && { anchor: hit.anchor, origin: "picture" };
    if (hit) viewport.pin(hit.block);
  },
  open({ block }) {
    if (tab.value === "calls") openFunction(drawing.value?.scene.blocks[block]?.function);
  },
  unfold: (anchor) => unfolding.open(anchor),
  zoom: (to) => (scale.value = to),
});

/** The drawing that is in the document, a moment after the engine has made it. */
export const mounted = resource(async () => {
  const next = drawing.value;
  // Behind a text view the picture stays, and with it the place that the user was looking at.
  if (next || layout.peek()) await engine.hold(viewport.show(next, functionName.peek()));
  return next;
});

export const overlays = resource(async (signal) => {
  const [shown, anchor] = [mounted.value, selection.value?.anchor];
  const kind = overlayKind.value;
  const trial = kind ? undefined : currentTrial.value;
  if (trial && trial.scene === shown?.scene.id) return { ...trial.paths };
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

effect(() => {
  const found = details.value;
  const isCurrent = found?.scene === drawing.value?.scene.id;
  if (found?.place?.folded && isCurrent && found.anchor === selection.peek()?.anchor) {
    unfolding.open(found.anchor);
  }
});

// What was chosen elsewhere is brought into view once, and from then on held still.
const revealed = new WeakSet();
effect(() => {
  const [chosen, found] = [selection.value, details.value];
  if (!chosen || chosen.origin === "picture" || found?.anchor !== chosen.anchor) return;
  if (!found.place || found.scene !== mounted.value?.scene.id || revealed.has(chosen)) return;
  if (found.place.folded) return;
  revealed.add(chosen);
  viewport.reveal(found.place);
  viewport.pin(found.place.block);
});
