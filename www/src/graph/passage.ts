// The way from the instructions to the map, and back to the same place.

import type { Block, Scene } from "../engine/protocol";
import type { Point, Pose } from "./camera";
import { distanceTo, fitting, mapScale, showing, textScale } from "./framing";
import type { Size } from "./framing";
import type { Shot } from "./motion";

/** The instructions come back at this scale or more, so that a small step does not lead out again. */
const leastReturnScale = 0.6;

/** Why the other picture was asked for, which decides where the camera is in it. */
export type Passage =
  | { kind: "fit" }
  /** Without a scale, it is the one that the camera has reached by then. */
  | { kind: "zoom"; focus: Point; scale?: number }
  | { kind: "open"; anchor: string };

interface Arrival {
  pose: Pose;
  /** Of the block that the user was at. */
  index?: number;
}

/** Asks for the other picture when the scale calls for it, and remembers why until that is there. */
export class Crossing {
  private passage: Passage | undefined;

  constructor(private readonly chooseMap: (isMap: boolean) => void) {}

  /** Says whether this scale leads to the other picture. One that does not takes a request back. */
  request(scene: Scene, pane: Size, scale: number, passage: Passage): boolean {
    const isMap = wantsMap(scene, scale, pane);
    const [crosses, wasCrossing] = [isMap !== scene.isMap, this.passage !== undefined];
    this.passage = crosses ? passage : undefined;
    if (crosses || wasCrossing) this.chooseMap(isMap);
    return crosses;
  }

  /** There is none unless `scene` is the picture that was asked for. */
  arrivalIn(scene: Scene, pane: Size, old: Shot | undefined): Arrival | undefined {
    const isAsked = old?.scene.name === scene.name && old.scene.isMap !== scene.isMap;
    return isAsked && this.passage ? arrival(this.passage, old, scene, pane) : undefined;
  }

  end(): void {
    this.passage = undefined;
  }
}

function wantsMap(scene: Scene, scale: number, pane: Size): boolean {
  if (scale >= textScale) return false;
  return scene.isMap || (scene.offersMap && fitting(scene, pane).k < textScale);
}

function arrival(passage: Passage, old: Shot, scene: Scene, pane: Size): Arrival | undefined {
  if (passage.kind === "fit") return { pose: fitting(scene, pane) };
  const indices = new Map(scene.blocks.map(({ anchor }, index) => [anchor, index]));
  if (passage.kind === "open") {
    const index = indices.get(passage.anchor) ?? -1;
    const block = scene.blocks[index];
    const change = scene.changes.find((place) => place.block === index);
    return block && { pose: showing(scene, block, (change ?? block).y, 0, pane), index };
  }
  // A block in a folded loop has no card.
  const shared = old.scene.blocks.filter(({ anchor }) => indices.has(anchor));
  const from = nearest(shared, old.pose, passage.focus);
  const index = indices.get(from?.anchor ?? "") ?? -1;
  const to = scene.blocks[index];
  if (!to) return undefined;
  const scale = passage.scale ?? old.pose.k;
  const k = scene.isMap ? Math.min(mapScale, scale) : Math.max(leastReturnScale, scale);
  // The block's head comes to the focus, with as much of its width in the pane as can be.
  const [x, y] = passage.focus;
  const left = Math.max(0, Math.min(pane.width - to.width * k, x - (to.width * k) / 2));
  return { pose: { k, x: left - to.x * k, y: y - (to.y + 16) * k }, index };
}

export function nearest(blocks: Block[], pose: Pose, focus: Point): Block | undefined {
  let [best, least]: [Block | undefined, number] = [undefined, Infinity];
  for (const block of blocks) {
    const distance = distanceTo(block, pose, focus);
    if (distance < least) [best, least] = [block, distance];
  }
  return best;
}
