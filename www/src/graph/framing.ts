// Decides where the camera should be. Pure geometry.

import type { Block, Scene } from "../engine/protocol";
import { smallestScale } from "./camera";
import type { Point, Pose } from "./camera";

export interface Size {
  width: number;
  height: number;
}

/** Below this scale, text is hard work to read. */
export const readableScale = 0.72;
/** Below this scale, text gives way to plain boxes. A pane full of smaller text is slow to zoom. */
export const textScale = 0.5;
/** The largest at which a map opens. Its text is large, so this reads as instructions do at 100%. */
export const mapScale = 0.42;
/** Below the first of these, the names on a map give way too. Below the second, only they are left. */
const [nameScale, summaryScale] = [0.13, 0.16];
/** More cards than this, with names below the second scale, are too slow to pan for what they tell. */
const [mostSmallCards, smallCardScale] = [750, 0.2];
export const margin = 16;
/** Things are drawn this many pixels before they come into view. */
const reach = 70;

/** Narrower than this, two panes stand one above the other. */
export const leastSplitWidth = 560;

/** The size of each of so many panes. */
export function shareOf({ width, height }: Size, count: number): Size {
  return width < leastSplitWidth
    ? { width, height: height / count }
    : { width: width / count, height };
}

/** Whether the picture is no more than plain boxes at this scale. */
function isFar({ isMap }: Scene, scale: number): boolean {
  return scale < (isMap ? nameScale : textScale);
}

export function fitting(scene: Scene, pane: Size): Pose {
  const fits = (side: keyof Size) => (pane[side] - 2 * margin) / scene[side];
  const k = Math.max(
    smallestScale,
    Math.min(scene.isMap ? mapScale : 1.15, fits("width"), fits("height")),
  );
  return { k, x: (pane.width - scene.width * k) / 2, y: (pane.height - scene.height * k) / 2 };
}

/** Brings a block to the middle, with the line at height `y` in the upper part of the pane. */
export function showing(scene: Scene, block: Block, y: number, scale: number, pane: Size): Pose {
  const room = pane.width - 2 * margin;
  // The first that can be read: as it is, as wide as the picture, as wide as the block.
  const scales = [scale, Math.min(1, room / scene.width), Math.min(1, room / block.width)];
  const readable = scales.find((each) => each >= readableScale) ?? readableScale;
  const k = scene.isMap ? scale : readable;
  let x = margin - block.x * k;
  if (scene.width * k <= room + 1) x = (pane.width - scene.width * k) / 2;
  else if (block.width * k <= room + 1) x = pane.width / 2 - (block.x + block.width / 2) * k;
  // No more room is left above or below the picture than there has to be.
  const lowest = pane.height - margin - scene.height * k;
  if (scene.isMap && scene.width * k > room) {
    x = Math.min(margin, Math.max(pane.width - margin - scene.width * k, x));
  }
  return { k, x, y: Math.min(margin, Math.max(lowest, pane.height / 3 - y * k)) };
}

/**
 * The pose that leaves one block where it is on screen while the picture changes around it: the
 * pinned block if it survives, or else the surviving one nearest to the middle. There is none if
 * that would leave the pane empty.
 */
export function steady(old: Scene, scene: Scene, pose: Pose, pane: Size, pinned?: string) {
  const blocks = new Map(scene.blocks.map((block) => [block.anchor, block]));
  const middle: Point = [pane.width / 2, pane.height / 2];

  let best: { distance: number; pose: Pose } | undefined;
  for (const from of old.blocks) {
    const mergeTarget = old.blocks[from.mergedInto ?? -1];
    const to = blocks.get(from.anchor) ?? (mergeTarget && blocks.get(mergeTarget.anchor));
    if (!to) continue;
    const distance = from.anchor === pinned ? -1 : distanceTo(from, pose, middle);
    if (best && best.distance <= distance) continue;
    const x = pose.x + (from.x - to.x) * pose.k;
    best = { distance, pose: { k: pose.k, x, y: pose.y + (from.y - to.y) * pose.k } };
  }
  return best && seesAny(scene, best.pose, pane) ? best.pose : undefined;
}

/** From a point of the pane to a block, in the units of the picture. */
export function distanceTo(block: Block, pose: Pose, from: Point): number {
  const [x, y] = [(from[0] - pose.x) / pose.k, (from[1] - pose.y) / pose.k];
  const gap = (point: number, start: number, length: number) =>
    Math.max(0, start - point, point - start - length);
  return Math.hypot(gap(x, block.x, block.width), gap(y, block.y, block.height));
}

function seesAny({ blocks }: Scene, { x, y, k }: Pose, pane: Size): boolean {
  const meets = (start: number, length: number, room: number) => start < room && start + length > 0;
  return blocks.some(
    (block) =>
      meets(x + block.x * k, block.width * k, pane.width) &&
      meets(y + block.y * k, block.height * k, pane.height),
  );
}

export interface Sight {
  /** The picture is plain boxes, and nothing is drawn in detail. */
  isFar: boolean;
  /** Indices into the scene. */
  blocks: number[];
  edges: number[];
  /** The blocks that are near enough for their lines to be read. */
  readable: number[];
  /** Its sides, in the picture. */
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** What is drawn in detail: all that is in the pane or near it, unless it is too far to read. */
export function inSight(scene: Scene, pose: Pose, pane: Size): Sight {
  const [left, top] = [(-reach - pose.x) / pose.k, (-reach - pose.y) / pose.k];
  const right = (pane.width + reach - pose.x) / pose.k;
  const bottom = (pane.height + reach - pose.y) / pose.k;
  const far: Sight = { isFar: true, blocks: [], edges: [], readable: [], left, right, top, bottom };
  if (isFar(scene, pose.k)) return far;
  const sight: Sight = { ...far, isFar: false, blocks: [], edges: [] };

  const meets = (x0 = 0, y0 = 0, x1 = 0, y1 = 0) =>
    Math.min(x0, x1) < right &&
    Math.max(x0, x1) > left &&
    Math.min(y0, y1) < bottom &&
    Math.max(y0, y1) > top;

  scene.blocks.forEach(({ x, y, width, height }, index) => {
    if (meets(x, y, x + width, y + height)) sight.blocks.push(index);
  });
  if (pose.k < smallCardScale && sight.blocks.length > mostSmallCards) return far;
  scene.edges.forEach(({ points }, index) => {
    for (let at = 0; at + 3 < points.length; at += 2) {
      if (!meets(points[at], points[at + 1], points[at + 2], points[at + 3])) continue;
      sight.edges.push(index);
      break;
    }
  });
  if (pose.k >= summaryScale) sight.readable = sight.blocks;
  return sight;
}
