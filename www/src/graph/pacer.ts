/** So many cards are laid out within a frame, at any scale. */
const mostAtOnce = 110;
const perFrame = 25;
/** A zoom is over when it has rested this long. */
const restMilliseconds = 120;

/**
 * Says how many of a crowded map's cards may be in the document. A browser lays out all their text
 * again at each change of scale, so they leave during a zoom, and come back a few in each frame.
 */
export class Pacer {
  allowed = Infinity;
  private scale: number | undefined;
  private count = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private frame = 0;

  constructor(private readonly onMore: () => void) {}

  /** To be called at each move, with the number of cards in sight. */
  follow(scale: number, count: number): void {
    this.count = count;
    if (scale === this.scale) return;
    const isFirst = this.scale === undefined;
    this.scale = scale;
    clearTimeout(this.timer);
    cancelAnimationFrame(this.frame);
    this.allowed = count > mostAtOnce ? 0 : Infinity;
    if (this.allowed === 0)
      this.timer = setTimeout(() => this.admit(), isFirst ? 0 : restMilliseconds);
  }

  private admit(): void {
    this.allowed += perFrame;
    if (this.allowed >= this.count) this.allowed = Infinity;
    else this.frame = requestAnimationFrame(() => this.admit());
    this.onMore();
  }
}
