// Draws an analysis over a picture: arrows between blocks, halos behind them, and tags on them.

import type { Block, Edge, Mark, Overlay, Scene } from "../engine/protocol";
import { roundedOutline, svgElement } from "./svg";

/** A link steers round this many blocks at most, which keeps the time linear. */
const mostAvoided = 100;
const halo = 6;
const tagHeight = 17;
const mapTagScale = 1.7;
/** The width of one character of a tag, which is set in a monospace font. */
const tagAdvance = 6.3;

/** The halos of each tone are one path, however many. */
export function drawHalos(overlay: Overlay | undefined, blocks: Block[]): SVGElement[] {
  const paths = new Map<string, string>();
  for (const { block: index, tone } of overlay?.marks ?? []) {
    const block = blocks[index];
    if (block && tone) paths.set(tone, (paths.get(tone) ?? "") + roundedOutline(block));
  }
  return [...paths].map(([tone, d]) => svgElement("path", { class: `halo ${tone}`, d }));
}

/** Broad strokes under the edges that a run took. */
export function drawTrails(overlay: Overlay | undefined, edges: Edge[]): SVGElement[] {
  const paths = new Map<string, string>();
  for (const [index, tone] of overlay?.edges ?? []) {
    paths.set(tone, `${paths.get(tone) ?? ""}M${edges[index]?.points.join(" ") ?? "0 0"}`);
  }
  return [...paths].map(([tone, d]) => svgElement("path", { class: `halo trail ${tone}`, d }));
}

export function drawTags(
  overlay: Overlay | undefined,
  { blocks, isMap }: Scene,
  inView: Set<number>,
) {
  return (overlay?.marks ?? []).flatMap((mark) => {
    const block = blocks[mark.block];
    return block && mark.text && inView.has(mark.block) ? [tag(mark, block, isMap)] : [];
  });
}

/** Links are curves, so that they cannot be taken for edges, which run at right angles. */
export function linksPath(overlay: Overlay | undefined, blocks: Block[]): string {
  if (!overlay?.links.length) return "";
  const downwards = blocks.toSorted((a, b) => a.y - b.y);
  const ranks = new Map(downwards.map((block, rank) => [block, rank]));
  const arrows = overlay.links.map(([from, to]) => {
    const [source, target] = [blocks[from], blocks[to]];
    if (!source || !target) return "";
    const [upper, lower] = source.y < target.y ? [source, target] : [target, source];
    const [first, last] = [ranks.get(upper) ?? 0, ranks.get(lower) ?? 0];
    const between = downwards.slice(first + 1, Math.min(last, first + mostAvoided));
    const [left, right] = [middle(source), middle(target)].sort((a, b) => a - b);
    const obstacles = between.filter(
      ({ x, y, width }) =>
        y > upper.y && y < lower.y && x < (right ?? 0) && x + width > (left ?? 0),
    );
    return obstacles.length > 0 ? detour(source, target, obstacles) : direct(source, target);
  });
  return arrows.join("");
}

function middle(block: Block): number {
  return block.x + block.width / 2;
}

/** Between the sides that face each other, a little to the left of where the edges are. */
function direct(from: Block, to: Block): string {
  const sign = to.y > from.y ? 1 : -1;
  const lean = (block: Block, towards: Block) => {
    const reach = block.width / 2 - 16;
    const offset = (middle(towards) - middle(block)) / 2 - 44;
    return middle(block) + Math.max(-reach, Math.min(reach, offset));
  };
  const [x0, y0] = [lean(from, to), sign > 0 ? from.y + from.height : from.y];
  const [x1, y1] = [lean(to, from), (sign > 0 ? to.y : to.y + to.height) - 2 * sign];
  const bend = sign * Math.max(16, Math.min(120, Math.abs(y1 - y0) / 2));
  const head = `m-4 ${-6 * sign}l4 ${6 * sign}l4 ${-6 * sign}`;
  return `M${x0} ${y0}C${x0} ${y0 + bend} ${x1} ${y1 - bend} ${x1} ${y1}${head}`;
}

/** From left side to left side, bowing out past the blocks in the way. */
function detour(from: Block, to: Block, obstacles: Block[]): string {
  const clear = Math.min(from.x, to.x, ...obstacles.map(({ x }) => x));
  const bow = clear - (from.x + to.x - 2 * clear) / 2 - 56;
  const [y0, y1] = [from.y + from.height / 2, to.y + 12];
  return `M${from.x} ${y0}C${bow} ${y0} ${bow} ${y1} ${to.x - 2} ${y1}m-6-4l6 4l-6 4`;
}

function tag({ text, tone }: Mark, block: Block, onMap: boolean): SVGElement {
  const scale = onMap ? mapTagScale : 1;
  const room = Math.floor(Math.max(block.width / scale, onMap ? 80 : 160) / tagAdvance) - 3;
  const shown = text.length > room ? `${text.slice(0, room - 1)}…` : text;
  const width = shown.length * tagAdvance + 12;
  const x = block.x + block.width - width * scale - halo;
  // The name of a card fills its top.
  const y = onMap ? block.y + block.height - 20 : block.y - tagHeight + halo;
  const transform = `translate(${x} ${y})${onMap ? ` scale(${scale})` : ""}`;
  const group = svgElement("g", { class: `tag ${tone ?? ""}`, transform });
  const label = svgElement("text", { x: 6, y: 12 });
  const title = svgElement("title");
  label.textContent = shown;
  title.textContent = text;
  group.append(title, svgElement("rect", { width, height: tagHeight, rx: 5 }), label);
  return group;
}
