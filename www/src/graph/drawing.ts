// A picture that lives in the worker, and the way to fetch its parts.

import type { Engine } from "../engine/client";
import type { Folding, MapOptions, Range, Scene, View } from "../engine/protocol";

/** The views that stand side by side. */
export type Layout = [View] | [View, View];

export const layouts = {
  diff: ["unified"],
  split: ["before", "after"],
  before: ["before"],
  after: ["after"],
} satisfies Record<string, Layout>;

export interface Drawing {
  scene: Scene;
  styleSheet: string;
  /** For each pane, the SVG without the blocks' text. */
  shells: { view: View; markup: string }[];
  /** The markup of these blocks' text, or nothing once the worker has dropped the picture. */
  lines: (view: View, blocks: number[]) => Promise<string[] | undefined>;
}

/** Draws a function or, without a name, the call graph. */
export async function loadDrawing(
  engine: Engine,
  name: string | undefined,
  range: Range,
  layout: Layout,
  folding: Folding,
  map: MapOptions | undefined,
  signal: AbortSignal,
): Promise<Drawing | undefined> {
  const measured = layout[1] ? "unified" : layout[0];
  const [styleSheet, scene] = await Promise.all([
    engine.call("styleSheet", [], signal),
    engine.call("draw", [name, range, measured, folding, map], signal),
  ]);
  if (!scene) return undefined;
  const shells = [];
  for (const view of layout) {
    const markup = await engine.call("shell", [scene.id, view], signal);
    // The next log may have taken the place of this one meanwhile.
    if (markup === undefined) return undefined;
    shells.push({ view, markup });
  }
  const lines = (view: View, blocks: number[]) =>
    engine.call("lines", [scene.id, view, Uint32Array.from(blocks)]);
  return { scene, styleSheet, shells, lines };
}
