// The whole picture in a corner: where the changes are, and where the view is.

import type { Block, Scene, View } from "../engine/protocol";
import type { Pose } from "./camera";
import type { Size } from "./framing";
import { shows } from "./silhouette";

const narrowest = 48;
/** A change stays this large however far away it is. */
const leastMark = 3;
const leastWindow = 6;
/** While more of the picture than this is in the pane, a map of it says nothing new. */
const mostSeen = 0.3;

export class Minimap {
  readonly element = document.createElement("div");
  private readonly canvas = document.createElement("canvas");
  private readonly window = document.createElement("div");
  private shown: { scene: Scene; view: View } | undefined;
  private size: Size = { width: 0, height: 0 };
  private matches: number[] = [];
  private painting = 0;

  /** `go` gets the point of the picture that should be in the middle of the pane. */
  constructor(go: (x: number, y: number) => void) {
    const { element, canvas } = this;
    element.className = "minimap";
    // It repeats what keys can do: pan, and go from change to change.
    element.ariaHidden = "true";
    element.append(canvas, this.window);
    const follow = ({ clientX, clientY, pointerId }: PointerEvent) => {
      if (!this.shown || !element.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const { scene } = this.shown;
      go(
        clamp((clientX - left) / width, 0, 1) * scene.width,
        clamp((clientY - top) / height, 0, 1) * scene.height,
      );
    };
    element.addEventListener("pointermove", follow);
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      follow(event);
    });
  }

  /** A picture that is very long or very wide is stretched, to leave something to aim at. */
  show(scene: Scene, view: View, room: Size): void {
    this.shown = { scene, view };
    const [widest, tallest] = [Math.min(128, room.width / 7), Math.min(220, room.height / 3)];
    const scale = Math.min(widest / scene.width, tallest / scene.height);
    const side = (length: number) => Math.round(Math.max(narrowest, length * scale));
    this.size = { width: side(scene.width), height: side(scene.height) };
    this.canvas.style.width = `${this.size.width}px`;
    this.canvas.style.height = `${this.size.height}px`;
    this.repaint();
  }

  /** Marks these blocks too. */
  setMatches(blocks: number[]): void {
    this.matches = blocks;
    this.repaint();
  }

  place({ x, y, k }: Pose, pane: Size): void {
    if (!this.shown) return;
    const { scene } = this.shown;
    const span = (offset: number, side: keyof Size) => {
      const share = (point: number) => clamp((point - offset) / k / scene[side], 0, 1);
      const [from, seen] = [share(0), share(pane[side]) - share(0)];
      const length = Math.max(leastWindow, seen * this.size[side]);
      const start = (from + seen / 2) * this.size[side] - length / 2;
      return { seen, length, start: clamp(start, 0, this.size[side] - length) };
    };
    const [across, down] = [span(x, "width"), span(y, "height")];
    this.element.hidden = across.seen * down.seen > mostSeen;
    Object.assign(this.window.style, {
      translate: `${across.start}px ${down.start}px`,
      width: `${across.length}px`,
      height: `${down.length}px`,
    });
  }

  /** It waits for the next frame, by when a new theme has its colours. */
  repaint(): void {
    cancelAnimationFrame(this.painting);
    this.painting = requestAnimationFrame(() => this.paint());
  }

  private paint(): void {
    const { canvas, size } = this;
    const context = canvas.getContext("2d");
    if (!this.shown || !context) return;
    const { scene, view } = this.shown;
    canvas.width = size.width * devicePixelRatio;
    canvas.height = size.height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    const colours = getComputedStyle(this.element);
    const fill = (colour: string, least: number, blocks: Block[]) => {
      context.fillStyle = colours.getPropertyValue(`--${colour}`);
      for (const block of blocks) {
        const span = (start: number, side: keyof Size) => {
          const scale = size[side] / scene[side];
          const length = Math.max(least, block[side] * scale);
          const middle = (start + block[side] / 2) * scale;
          return [clamp(middle - length / 2, 0, size[side] - length), length] as const;
        };
        const [[x, width], [y, height]] = [span(block.x, "width"), span(block.y, "height")];
        context.fillRect(x, y, width, height);
      }
    };
    const having = (status: Block["status"]) =>
      shows(view, status) ? scene.blocks.filter((block) => block.status === status) : [];
    // Among very many changes, large marks would only cover one another.
    const least = scene.changes.length > 150 ? 1 : leastMark;
    fill("border-strong", 1, having("same"));
    context.globalAlpha = scene.blocks.length > 150 ? 1 : 0.7;
    for (const status of ["changed", "removed", "added"] as const) {
      fill(status, least, having(status));
    }
    context.globalAlpha = 1;
    fill(
      "fault",
      leastMark,
      scene.blocks.filter(({ faulty }) => faulty),
    );
    fill(
      "match",
      leastMark,
      this.matches.flatMap((index) => scene.blocks[index] ?? []),
    );
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
