// One pan and zoom, shared by every pane that it is attached to.

import { pointer, select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import type { D3ZoomEvent } from "d3-zoom";
import { followFinger, scrollPast } from "./finger";

/** A point p of the picture is at p * k + (x, y) in a pane. */
export interface Pose {
  x: number;
  y: number;
  k: number;
}

/** In a pane. */
export type Point = [number, number];

export const smallestScale = 0.002;
const largestScale = 3;
const glideMilliseconds = 220;

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export class Camera {
  pose: Pose = { x: 0, y: 0, k: 1 };
  /** Where the pointer was, if the wheel made the last zoom. */
  focus: Point | undefined;
  /** Fingers or the mouse hold points of the picture, which must not be replaced under them. */
  isHeld = false;
  private readonly elements: HTMLElement[] = [];
  private glideFrame = 0;
  private readonly behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([smallestScale, largestScale])
    .clickDistance(4)
    // Nothing here depends on it, and the default forces a layout at each move.
    .extent([
      [0, 0],
      [0, 0],
    ])
    // The wheel scrolls, as it does in code. A pinch on a touchpad arrives with Ctrl set.
    .filter((event: MouseEvent | TouchEvent) => {
      if ("touches" in event) return event.touches.length > 1;
      return event.type !== "wheel" && event.button !== 2;
    })
    .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (!sourceEvent || this.syncing) return;
      this.focus = undefined;
      this.isHeld = true;
      this.jump(transform);
    })
    .on("end", ({ sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (!sourceEvent || this.syncing || !this.isHeld) return;
      this.isHeld = false;
      this.onMove(this.pose);
    });
  private syncing = false;

  /** With `yieldsScrolling`, the wheel scrolls the page, and so does a finger that moves up or down. */
  constructor(
    private readonly onMove: (pose: Pose) => void,
    private readonly yieldsScrolling: boolean,
    private readonly pictureHeight: () => number,
  ) {}

  attach(element: HTMLElement): void {
    this.elements.push(element);
    select(element).call(this.behaviour).on("dblclick.zoom", null);
    element.addEventListener("wheel", (event) => this.wheel(event, element), { passive: false });
    followFinger(element, (right, down) => this.drag(right, down, element));
  }

  jump(pose: Pose): void {
    cancelAnimationFrame(this.glideFrame);
    this.apply(pose);
  }

  /** Moves so that the eye can follow, unless the user asked for less motion. */
  glide(to: Pose): void {
    const from = this.pose;
    this.jump(prefersStillness() ? to : from);
    if (this.pose.x === to.x && this.pose.y === to.y && this.pose.k === to.k) return;
    const start = performance.now();
    const frame = () => {
      const left = Math.max(0, 1 - (performance.now() - start) / glideMilliseconds) ** 3;
      const mix = (part: keyof Pose) => to[part] + (from[part] - to[part]) * left;
      this.apply({ x: mix("x"), y: mix("y"), k: mix("k") });
      if (left > 0) this.glideFrame = requestAnimationFrame(frame);
    };
    frame();
  }

  pan(right: number, down: number): void {
    this.jump({ k: this.pose.k, x: this.pose.x - right, y: this.pose.y - down });
  }

  /** The pose at another scale that leaves this point of a pane where it is. */
  scaled(scale: number, [x, y]: Point): Pose {
    const k = Math.max(smallestScale, Math.min(largestScale, scale));
    const ratio = k / this.pose.k;
    return { k, x: x - (x - this.pose.x) * ratio, y: y - (y - this.pose.y) * ratio };
  }

  private drag(right: number, down: number, element: HTMLElement): void {
    const { y, k } = this.pose;
    const below = y + this.pictureHeight() * k - element.clientHeight;
    this.pan(right, this.yieldsScrolling ? 0 : scrollPast(down, { above: -y, below }));
  }

  private wheel(event: WheelEvent, element: HTMLElement): void {
    if (this.yieldsScrolling && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 24;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) {
      // A touchpad sends many small steps and a mouse few large ones.
      const factor = 2 ** (-Math.max(-24, Math.min(24, down)) / 70);
      this.focus = pointer(event, element);
      this.jump(this.scaled(this.pose.k * factor, this.focus));
    } else if (event.shiftKey && across === 0) this.pan(down, 0);
    else this.pan(across, down);
  }

  private apply({ x, y, k }: Pose): void {
    this.pose = { x, y, k };
    const transform = zoomIdentity.translate(x, y).scale(k);
    this.syncing = true;
    for (const element of this.elements) this.behaviour.transform(select(element), transform);
    this.syncing = false;
    this.onMove(this.pose);
  }
}
