// Lets the eye follow blocks from one picture into the next.

import type { Scene } from "../engine/protocol";
import type { Pose } from "./camera";
import type { Size } from "./framing";

export interface Shot {
  scene: Scene;
  pose: Pose;
}

const milliseconds = 260;
const easing = "cubic-bezier(0.2, 0, 0, 1)";

/** Each block slides from where it was on screen, or else fades in. Wires come once they fit. */
export function animateStep(
  old: Shot,
  { scene, pose }: Shot,
  pane: Size,
  blocks: [number, Element][],
  wiring: Element[],
): void {
  const origins = new Map(old.scene.blocks.map((block) => [block.anchor, block]));
  let hasMoved = false;
  for (const [index, element] of blocks) {
    const to = scene.blocks[index];
    const from = to && origins.get(to.anchor);
    if (!to) continue;
    // Where it was, in the coordinates of the new picture.
    const was = (axis: "x" | "y") =>
      from ? (old.pose[axis] + from[axis] * old.pose.k - pose[axis]) / pose.k : Infinity;
    const [x, y, scale] = [was("x"), was("y"), old.pose.k / pose.k];
    const distance = Math.hypot(x - to.x, y - to.y) * pose.k;
    if (distance < 0.5 && scale === 1) continue;
    hasMoved = true;
    const transform = [
      `translate(${x}px, ${y}px) scale(${scale})`,
      `translate(${to.x}px, ${to.y}px) scale(1)`,
    ];
    const isNear = distance < Math.max(pane.width, pane.height);
    element.animate(isNear ? { transform } : { opacity: [0, 1] }, {
      duration: milliseconds,
      easing,
    });
  }
  for (const element of hasMoved ? wiring : []) {
    element.animate({ opacity: [0, 0, 1] }, milliseconds);
  }
}
