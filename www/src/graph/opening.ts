// The first view of a picture. Pure geometry.

import type { Block, Place, Scene } from "../engine/protocol";
import type { Pose } from "./camera";
import { fitting, margin, readableScale, showing } from "./framing";
import type { Size } from "./framing";

/** Of so few changes, the first is where one starts to read. */
const mostInOrder = 8;
const mostTried = 32;
/** A later change, or a place off the middle, must be this much better. */
const advantage = 1.15;
/** A large function opens with more of it in sight. */
const largeScale = 0.85;

export interface Opening {
  pose: Pose;
  /** The change that it is of. */
  place?: Place | undefined;
}

/** The whole picture if it can be read that way, or else the function `home`, or a change. */
export function opening(shown: Scene, pane: Size, isSplit: boolean, home?: string): Opening {
  const scene = isSplit ? withChangesOfBothSides(shown) : shown;
  const whole = fitting(scene, pane);
  const homeBlock = scene.blocks.find((block) => home !== undefined && block.function === home);
  const [place] = scene.changes;
  const block = homeBlock ?? scene.blocks[place?.block ?? 0];
  if (scene.isMap || whole.k >= readableScale || !block) return { pose: whole, place };
  const first = {
    pose: showing(scene, block, (homeBlock ?? place ?? block).y, whole.k, pane),
    place,
  };
  return homeBlock ? first : (weightiest(scene, pane) ?? first);
}

/** Side by side, a block that came or went would leave the other pane empty. */
function withChangesOfBothSides(scene: Scene): Scene {
  const isShared = (_: unknown, index: number) =>
    scene.blocks[scene.changes[index]?.block ?? -1]?.status === "changed";
  const changes = scene.changes.filter(isShared);
  return changes.length > 0
    ? { ...scene, changes, weights: scene.weights.filter(isShared) }
    : scene;
}

/** Of a large function, the change with most to see in it and around it. */
function weightiest(scene: Scene, pane: Size): Opening | undefined {
  const all = scene.weights.map((weight, index) => ({ weight, index }));
  const heaviest = all.toSorted((a, b) => b.weight - a.weight).slice(0, mostTried);
  const tried =
    all.length > mostInOrder ? heaviest.sort((a, b) => a.index - b.index) : all.slice(0, 1);
  let best: (Opening & { score: number }) | undefined;
  for (const { weight, index } of tried) {
    const place = scene.changes[index];
    const block = place && scene.blocks[place.block];
    if (!block) continue;
    for (const pose of posesOf(scene, block, place.y, pane)) {
      const score = weight * coverage(scene, pose, pane);
      if (!best || score > advantage * best.score) best = { pose, place, score };
    }
  }
  return best;
}

/** With the block in the middle, and further to either side if the picture is wider than the pane. */
function posesOf(scene: Scene, block: Block, y: number, pane: Size): Pose[] {
  const room = pane.width - 2 * margin;
  const scale = scene.width <= room ? 1 : Math.min(largeScale, room / block.width);
  const middle = showing(scene, block, y, Math.max(readableScale, scale), pane);
  const { k } = middle;
  if (scene.width * k <= room || block.width * k > room) return [middle];
  const slack = (room - block.width * k) / 2;
  const within = (x: number) => Math.min(margin, Math.max(room + margin - scene.width * k, x));
  return [0, -0.5, 0.5, -1, 1].map((share) => ({ ...middle, x: within(middle.x + share * slack) }));
}

/** The share of the pane that blocks cover. One whose lines lack their start only gets in the way. */
function coverage({ blocks }: Scene, { x, y, k }: Pose, pane: Size): number {
  const seen = (start: number, length: number, room: number) =>
    Math.max(0, Math.min(room, start + length) - Math.max(0, start));
  let area = 0;
  for (const block of blocks) {
    const left = x + block.x * k;
    const width = seen(left, block.width * k, pane.width);
    const height = seen(y + block.y * k, block.height * k, pane.height);
    area += width * height * (left < 0 ? -0.5 : width / (block.width * k));
  }
  return Math.max(0.01, area / (pane.width * pane.height));
}
