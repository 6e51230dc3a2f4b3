// Follows what the user selected from picture to picture.

import { effect } from "@preact/signals-core";
import { ignoreAbandoned } from "../engine/client";
import type { Choices, Selection } from "./choices";
import { resource } from "./resource";
import type { Sessions } from "./sessions";
import type { Subject } from "./subject";
import type { Timelines } from "./timelines";

/** What one scene calls the selection. */
interface Sighting {
  of: Selection;
  scene: number;
  anchor: string;
}

export type Following = ReturnType<typeof followSelection>;

export function followSelection(
  { mode, showsLog, selection }: Choices,
  { engine }: Sessions,
  { range, moduleKey, readings }: Timelines,
  { drawing, unfolding, against }: Subject,
) {
  /**
   * Where following starts. In a run an anchor holds throughout, so this is where the selection was
   * made. In a log it holds for one picture, so this is the last one that had it.
   */
  let start: Sighting | undefined;

  function startFrom(sighting: Sighting): Sighting {
    if (showsLog.peek()) engine().call("keep", [sighting.scene]).catch(ignoreAbandoned);
    return (start = sighting);
  }

  /** Its anchor is absent where a log's picture has nothing that the selection became. */
  const selected = resource<Omit<Sighting, "anchor"> & { anchor?: string }>((signal, previous) => {
    const [of, drawn] = [selection.value, drawing.value];
    if (!of || !drawn) return undefined;
    const scene = drawn.scene.id;
    if (start?.of !== of) {
      // An entry of the history gives the anchor for the picture of its step.
      const isEarly =
        of.origin === "history" &&
        (drawn.range.from !== range.value?.from || drawn.range.to !== range.value.to);
      return isEarly ? previous : startFrom({ of, scene, anchor: of.anchor });
    }
    if (start.scene === scene) return start;
    const isLog = showsLog.peek();
    return engine()
      .call("follow", [scene, isLog ? start.scene : scene, start.anchor], signal)
      .then((anchor) => {
        if (!isLog) return { of, scene, anchor: anchor ?? of.anchor };
        return anchor === undefined ? { of, scene } : startFrom({ of, scene, anchor });
      });
  });

  const details = resource((signal) => {
    const { of, scene, anchor } = selected.value ?? {};
    if (!of || scene === undefined || anchor === undefined) return undefined;
    const inspected = engine().call("inspect", [scene, anchor], signal);
    return inspected.then((found) => found && { ...found, of });
  });

  effect(() => {
    const found = details.value;
    const isCurrent = found?.scene === drawing.value?.scene.id && found?.of === selection.peek();
    if (found?.place?.folded && isCurrent) unfolding.open(found.anchor);
  });

  // Anchors of one text mean nothing in the next.
  effect(() => {
    if (moduleKey.value && mode.peek() === "passes") selection.value = undefined;
  });
  effect(() => {
    if (readings.value && mode.peek() === "compare") selection.value = undefined;
  });

  // Nor do those of a comparison with another function or run.
  against.subscribe(() => (selection.value = undefined));

  return { selected, details };
}
