import type { Sight } from "./framing";

/** So many cards are laid out within a frame, at any scale. */
const mostAtOnce = 110;
const [cardsPerFrame, edgesPerFrame] = [22, 34];
/** A zoom is over when it has rested this long. */
const restMilliseconds = 120;

/**
 * Chooses which of a crowded map's cards and edges are in the document. A browser lays out all text
 * again at each change of scale, so they leave during a zoom. They come in a few in each frame.
 */
export class Pacer {
  /** The part of what is in sight that may be drawn. */
  admitted: Sight | undefined;
  private wanted: Sight | undefined;
  private scale: number | undefined;
  private rest: ReturnType<typeof setTimeout> | undefined;
  private frame: number | undefined;

  constructor(private readonly onMore: () => void) {}

  get isBehind(): boolean {
    const size = (sight?: Sight) => (sight ? sight.blocks.length + sight.edges.length : 0);
    return size(this.admitted) < size(this.wanted);
  }

  /** To be called at each move of the camera. */
  follow(sight: Sight, scale: number): void {
    const isZoom = this.scale !== undefined && scale !== this.scale;
    [this.wanted, this.scale] = [sight, scale];
    if (sight.blocks.length <= mostAtOnce) {
      this.admitted = sight;
      return;
    }
    if (isZoom) {
      this.admitted = undefined;
      clearTimeout(this.rest);
      this.rest = setTimeout(() => {
        this.rest = undefined;
        this.askForFrame();
      }, restMilliseconds);
    }
    this.admit(0, 0);
    this.askForFrame();
  }

  private askForFrame(): void {
    if (!this.isBehind) return;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      if (this.rest !== undefined) return;
      this.admit(cardsPerFrame, edgesPerFrame);
      this.onMore();
      this.askForFrame();
    });
  }

  private admit(cards: number, edges: number): void {
    const { wanted, admitted } = this;
    if (!wanted) return;
    const blocks = grown(admitted?.blocks, wanted.blocks, cards);
    const readable = wanted.readable.length > 0 ? blocks : [];
    this.admitted = {
      ...wanted,
      blocks,
      readable,
      edges: grown(admitted?.edges, wanted.edges, edges),
    };
  }
}

/** Those of `wanted` that are `present`, and so many `more`. */
function grown(present: number[] | undefined, wanted: number[], more: number): number[] {
  const known = new Set(present);
  const coming = new Set(wanted.filter((index) => !known.has(index)).slice(0, more));
  return wanted.filter((index) => known.has(index) || coming.has(index));
}
