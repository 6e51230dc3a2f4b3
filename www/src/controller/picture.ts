// The viewport, and how it follows the drawing, the selection and the overlay.

import { computed, effect, signal } from "@preact/signals-core";
import type { Overlay, Scene, View } from "../engine/protocol";
import type { Pose } from "../graph/camera";
import { Viewport } from "../graph/viewport";
import { painted } from "../graph/svg";
import type { Choices, Selection } from "./choices";
import { resource } from "./resource";
import type { Following } from "./selection";
import type { Sessions } from "./sessions";
import type { Subject } from "./subject";
import type { Trials } from "./trial";

export interface Surroundings {
  /** It is in a longer page, which keeps the wheel and one finger. */
  embedded?: boolean;
  /** Is called before a picture is shown, by when the viewport must be in a document. */
  makeRoom?: (scene: Scene) => void;
}

export function createPicture(
  { selection, overlayKind, foldChoice, mapChoice, tab, openFunction, showsLog }: Choices,
  { engine }: Sessions,
  { drawing, layout, functionName, isOutsideShown, unfolding, setRoom }: Subject,
  { selected, details }: Following,
  { currentTrial }: Trials,
  { embedded = false, makeRoom }: Surroundings,
) {
  const pose = signal<Pose>({ x: 0, y: 0, k: 1 });
  const viewport: Viewport = new Viewport(
    {
      pick(hit) {
        // In a log, an anchor of the picture that is on its way out means something else in the next.
        if (showsLog.value && mounted.pending.value) return;
        selection.value = hit && { anchor: hit.anchor, origin: "picture" };
        if (hit) viewport.pin(hit.block);
      },
      open({ block }) {
        if (tab.value === "calls") openFunction(drawing.value?.scene.blocks[block]?.function);
      },
      unfold: (anchor) => unfolding.open(anchor),
      toggleLoop: (header) => unfolding.toggleLoop(header),
      chooseMap: (isMap) => (mapChoice.value = isMap),
      resize: setRoom,
      move: (to) => (pose.value = to),
    },
    embedded,
  );

  /** The drawing that is in the document, a moment after the engine has made it. */
  const mounted = resource(async () => {
    const next = drawing.value;
    if (next) makeRoom?.(next.scene);
    // Behind a text view the picture stays, and with it the place that the user was looking at.
    if (next || layout.peek()) await engine().hold(viewport.show(next, functionName.peek()));
    // Work that can wait would slow the painting down.
    if (next) void engine().hold(painted());
    return next;
  });

  /** Only a function's blocks have dominators, loops and live values. */
  const canOverlay = computed(() => tab.value !== "calls" && !isOutsideShown.value);

  const overlays = resource(async (signal) => {
    const [shown, anchor] = [mounted.value, selected.value?.anchor];
    const kind = canOverlay.value ? overlayKind.value : undefined;
    const trial = kind ? undefined : currentTrial.value;
    if (trial && trial.scene === shown?.scene.id) return { ...trial.paths };
    if (!shown || (!kind && tab.peek() !== "calls")) return;
    const found: Partial<Record<View, Overlay>> = {};
    for (const { view } of shown.shells) {
      // The cycles of a call graph are always shaded.
      found[view] = await engine().call(
        "overlay",
        [shown.scene.id, view, kind ?? "loops", anchor],
        signal,
      );
    }
    return found;
  });
  /** How to read the overlay. */
  const caption = computed(() => Object.values(overlays.value ?? {}).at(-1)?.caption);

  effect(() => viewport.setOverlays(overlays.value ?? {}));
  effect(() => {
    const scene = mounted.value?.scene;
    if (!selection.value) viewport.select(undefined);
    else if (scene?.isMap) {
      // A card stands for all its lines.
      const found = details.value;
      if (found?.scene === scene.id)
        viewport.select(scene.blocks[found.place?.block ?? -1]?.anchor);
    } else if (selected.value?.scene === scene?.id) viewport.select(selected.value?.anchor);
  });

  // Or else a map would come unasked with the next function that has one.
  effect(() => {
    if (drawing.value?.scene.offersMap === false) mapChoice.value = false;
  });

  // The selection is brought into sight once in each picture. After that the camera is the user's.
  let revealed: { of: Selection; about: string } | undefined;
  effect(() => {
    const [found, shown] = [details.value, mounted.value];
    if (!found?.place || found.place.folded || found.scene !== shown?.scene.id) return;
    const { of, place } = found;
    const isNew = revealed?.of !== of;
    if (of !== selection.peek() || (!isNew && revealed?.about === shown.about)) return;
    revealed = { of, about: shown.about };
    if (!isNew) viewport.keepInSight(place);
    else if (of.origin !== "picture") viewport.reveal(place);
    if (!isNew || of.origin !== "picture") viewport.pin(place.block);
  });

  function zoomBy(factor: number): void {
    viewport.zoomTo(pose.value.k * factor);
  }

  function toggleFolding(): void {
    foldChoice.value = !(foldChoice.value ?? mounted.value?.scene.folding);
  }

  return { viewport, pose, mounted, canOverlay, overlays, caption, zoomBy, toggleFolding };
}
