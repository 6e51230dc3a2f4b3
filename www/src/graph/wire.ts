import type { Sight } from "./framing";

/** A wire is cut on this grid, so that it changes seldom while the picture moves. */
const tile = 1024;

/**
 * An edge in the document. A browser works out every dash of a line, in sight or not, and one
 * line can be 100,000 pixels long. So what lies far outside the pane is pressed against a box
 * around it.
 */
export class Wire {
  private readonly path: Element | null;
  private readonly whole: string;
  private box = "";

  constructor(readonly element: Element) {
    const isDashed = element.matches('[data-status="removed"], .merge, .continue, .region');
    this.path = isDashed ? element.querySelector(".wire") : null;
    this.whole = this.path?.getAttribute("d") ?? "";
  }

  trim({ left, right, top, bottom }: Sight): void {
    if (!this.path) return;
    const [x0, y0] = [Math.floor(left / tile) * tile, Math.floor(top / tile) * tile];
    const [x1, y1] = [Math.ceil(right / tile) * tile, Math.ceil(bottom / tile) * tile];
    const box = [x0, y0, x1, y1].join();
    if (box === this.box) return;
    this.box = box;
    const clamp = (text: string, least: number, most: number) =>
      Math.max(least, Math.min(most, Number(text)));
    // The engine writes whole points, and ends with a height alone.
    const trimmed = this.whole
      .replace(
        /(-?\d+) (-?\d+)/g,
        (_, x: string, y: string) => `${clamp(x, x0, x1)} ${clamp(y, y0, y1)}`,
      )
      .replace(/V(-?\d+)/, (_, y: string) => `V${clamp(y, y0, y1)}`);
    if (trimmed !== this.path.getAttribute("d")) this.path.setAttribute("d", trimmed);
  }
}
