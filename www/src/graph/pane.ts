// One view of a picture in the document. Only what is in sight is in it, or given its text.

import type { Overlay, View } from "../engine/protocol";
import type { Pose } from "./camera";
import type { Drawing } from "./drawing";
import type { Sight, Size } from "./framing";
import { animateStep } from "./motion";
import type { Shot } from "./motion";
import { drawHalos, drawTags, drawTrails, linksPath } from "./overlay";
import { Pacer } from "./pacer";
import { Shelf } from "./shelf";
import { takeApart, takeLinesApart } from "./shell";
import type { Shell } from "./shell";
import { shows, silhouette } from "./silhouette";
import { parseElements, roundedOutline, svgElement } from "./svg";
import { Wire } from "./wire";

/** What the pointer is on. */
export interface Hit {
  anchor: string;
  block: number;
  /** It stands for several blocks or lines. */
  fold: boolean;
  /** It is the button that folds the loop with this header, or unfolds it. */
  loop: boolean;
}

interface Line {
  element: Element;
  top: number;
  bottom: number;
}

/** Text stays for a while after it leaves the pane, so that panning back and forth is free. */
const mostFilledBlocks = 160;
/** The eye follows no more blocks than this from one picture into the next. */
const mostSliding = 100;
/** Below this scale, the tags on a map could not be read. */
const tagScale = 0.28;

export class Pane {
  readonly svg: SVGSVGElement;
  private readonly world = svgElement("g");
  private readonly halos = svgElement("g");
  private readonly links = svgElement("path", { class: "links" });
  private readonly traced = svgElement("path", { class: "traced" });
  private readonly tags = svgElement("g");
  private silhouette: SVGElement | undefined;
  private drawn: Overlay | undefined;
  private readonly blocks = new Map<number, Element>();
  /** The group for each block's text. */
  private readonly texts = new Map<number, Element>();
  /** An edge is markup until it first comes into sight. */
  private readonly edges = new Map<number, Wire | string>();
  /** The blocks that have their text, and the lines of each. */
  private readonly filled = new Map<number, Line[]>();
  private sight: Sight | undefined;
  private scale = 1;
  private readonly pacer = new Pacer(() => this.cull());
  private readonly shelf = new Shelf();
  /** The edges that are in the document. */
  private wired = new Set<Wire>();
  private lit: Element[] = [];
  private spots: Element[] = [];
  private readonly loopButtons = new Map<Element, Element>();
  /** The folds and loops in sight, which are all that Tab stops at. */
  private stops: Element[] = [];

  /** It is built apart from the document, to be attached once its first text is there. */
  static async create(drawing: Drawing, view: View, markup: string): Promise<Pane> {
    return new Pane(drawing, view, await takeApart(markup));
  }

  private constructor(
    private readonly drawing: Drawing,
    readonly view: View,
    { svg, edges, frames }: Shell,
  ) {
    this.svg = svg;
    for (const [at, block] of svg.querySelectorAll<SVGElement>(".block").entries()) {
      const index = Number(block.dataset.index);
      this.blocks.set(index, block);
      this.shelf.order(block, () => {
        const frame = parseContents(block, frames[at] ?? "");
        const button = frame.find((part) => part.classList.contains("loop-button"));
        if (button) {
          button.role = "button";
          this.loopButtons.set(block, button);
        }
        return [...frame, this.textOf(index)];
      });
    }
    // The view's edges come in the scene's order.
    const markup = edges.values();
    for (const [index, { status }] of drawing.scene.edges.entries()) {
      const edge = shows(view, status) && markup.next().value;
      if (edge) this.edges.set(index, edge);
    }
    for (const name of ["viewBox", "width", "height"]) svg.removeAttribute(name);
    this.world.append(this.halos, ...svg.children, this.links, this.tags);
    svg.append(this.world);
    svg.classList.toggle("of-map", drawing.scene.isMap);
    if (drawing.scene.isMap) this.followPointer();
  }

  place({ x, y, k }: Pose, sight: Sight): void {
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${k})`);
    this.svg.classList.toggle("far", sight.isFar);
    if (this.drawing.scene.isMap) this.pacer.follow(sight, k);
    this.sight = sight;
    this.scale = k;
    this.cull();
  }

  /** Gives these blocks their text. */
  async fill(wanted: number[]): Promise<void> {
    const missing = wanted.filter((index) => this.blocks.has(index) && !this.filled.has(index));
    const texts = missing.length > 0 && (await this.drawing.lines(this.view, missing));
    if (!texts) return;
    for (const [at, index] of missing.entries()) {
      this.filled.set(index, this.write(index, texts[at] ?? ""));
    }
    const kept = new Set(wanted);
    for (const index of this.filled.keys()) {
      if (this.filled.size <= mostFilledBlocks || this.drawing.scene.isMap) break;
      if (kept.has(index)) continue;
      this.write(index, "");
      this.filled.delete(index);
    }
    this.cull();
  }

  /** Lights a definition, and every use of it. */
  highlight(anchor: string | undefined): void {
    for (const old of this.lit) old.classList.remove("selected", "use");
    for (const spot of this.spots) spot.remove();
    [this.lit, this.spots] = [[], []];
    if (anchor === undefined) return;

    const value = CSS.escape(anchor);
    const definitions = [...this.svg.querySelectorAll(`[data-anchor="${value}"]`)];
    const tokens = [...this.svg.querySelectorAll<SVGTSpanElement>(`[data-target="${value}"]`)];
    // Text has no background in SVG, so each use gets a patch. Measuring first keeps to one layout.
    this.spots = tokens.map((token) => {
      const { x, y, width, height } = token.getBBox();
      return svgElement("rect", { class: "spot", x: x - 2, y, width: width + 4, height, rx: 3 });
    });
    for (const [index, spot] of this.spots.entries()) tokens[index]?.parentElement?.before(spot);
    for (const definition of definitions) definition.classList.add("selected");
    for (const token of tokens) token.classList.add("use");
    this.lit = [...definitions, ...tokens];
  }

  /** Tints what a search found, among the blocks in view and their lines. */
  mark(matches: Set<string>, current: string | undefined, inView: number[]): void {
    for (const index of inView) {
      const lines = this.filled.get(index)?.map(({ element }) => element) ?? [];
      for (const element of [this.blocks.get(index), ...lines]) {
        const anchor = element?.getAttribute("data-anchor") ?? "";
        element?.classList.toggle("match", matches.has(anchor));
        element?.classList.toggle("current", anchor === current);
      }
    }
  }

  /** Moves in from the picture that it replaces. */
  enter(old: Shot, pose: Pose, size: Size): void {
    const inView = new Set(this.sight?.blocks);
    if (old.scene.isMap !== this.drawing.scene.isMap || inView.size > mostSliding) {
      this.svg.animate({ opacity: [0.3, 1] }, 160);
      return;
    }
    const blocks = [...this.blocks].filter(([index]) => inView.has(index));
    const wiring = [...this.svg.querySelectorAll(".edges, .constructs")];
    animateStep(old, { scene: this.drawing.scene, pose }, size, blocks, wiring);
  }

  /** Lights the edges of a card, which on a map are hard to follow by eye. */
  private trace(block: number | undefined): void {
    const edges = this.drawing.scene.edges.filter(
      ({ from, to, status }) => (from === block || to === block) && shows(this.view, status),
    );
    this.traced.setAttribute("d", edges.map(({ points }) => `M${points.join(" ")}`).join(""));
  }

  flash(block: number): void {
    const box = this.drawing.scene.blocks[block];
    if (!box) return;
    const ring = svgElement("path", { class: "ring", d: roundedOutline(box) });
    // On a map, its neighbours would cover it.
    if (this.drawing.scene.isMap) this.world.append(ring);
    else this.world.prepend(ring);
    ring.animate({ opacity: [1, 1, 0] }, 1200).onfinish = () => ring.remove();
  }

  decorate(overlay: Overlay | undefined, inView: number[]): void {
    const { blocks, edges } = this.drawing.scene;
    const tagged = new Set(this.scale < tagScale ? [] : inView);
    this.tags.replaceChildren(...drawTags(overlay, this.drawing.scene, tagged));
    if (overlay === this.drawn) return;
    this.drawn = overlay;
    this.svg.classList.toggle("overlaid", Boolean(overlay?.links.length));
    this.halos.replaceChildren(...drawTrails(overlay, edges), ...drawHalos(overlay, blocks));
    this.links.setAttribute("d", linksPath(overlay, blocks));
  }

  private followPointer(): void {
    this.links.before(this.traced);
    this.svg.addEventListener("pointerover", ({ target }) => {
      this.trace(hit(target as Element)?.block);
    });
    this.svg.addEventListener("pointerleave", () => this.trace(undefined));
  }

  private cull(): void {
    if (!this.sight) return;
    const { blocks, edges, readable, top, bottom } = this.pacer.admitted ?? this.sight;
    this.showSilhouette(this.sight.isFar || this.pacer.isBehind);
    const lines = readable.flatMap((index) => this.filled.get(index) ?? []);
    const wires = edges.flatMap((index) => this.wireOf(index) ?? []);
    for (const wire of wires) wire.trim(this.sight);
    this.showWires(wires);
    const groups = [
      ...blocks.flatMap((index) => this.blocks.get(index) ?? []),
      ...lines.filter((line) => line.bottom > top && line.top < bottom).map((line) => line.element),
    ];
    this.shelf.showOnly(groups);
    const stops = groups.flatMap((group) =>
      group.classList.contains("fold") ? group : (this.loopButtons.get(group) ?? []),
    );
    for (const old of this.stops) if (!stops.includes(old)) old.removeAttribute("tabindex");
    for (const stop of stops) if (!this.stops.includes(stop)) stop.setAttribute("tabindex", "0");
    this.stops = stops;
  }

  private showSilhouette(isShown: boolean): void {
    // Merely hidden, it would still be laid out again at each change of scale.
    if (!isShown) {
      this.silhouette?.remove();
      return;
    }
    this.silhouette ??= silhouette(this.drawing.scene, this.view);
    // The cards of a map come in on top of it.
    const next = this.drawing.scene.isMap ? this.halos.nextElementSibling : this.links;
    if (!this.silhouette.parentNode) next?.before(this.silhouette);
    this.silhouette.style.setProperty("--pixel", `${1 / this.scale}px`);
  }

  /** Those that stay are left alone, so that the browser need not style them again. */
  private showWires(wires: Wire[]): void {
    const [group, wanted] = [this.svg.querySelector(".edges"), new Set(wires)];
    for (const wire of this.wired) if (!wanted.has(wire)) wire.element.remove();
    let next: Element | null = null;
    for (const wire of wires.toReversed()) {
      if (!this.wired.has(wire)) group?.insertBefore(wire.element, next);
      next = wire.element;
    }
    this.wired = wanted;
  }

  private wireOf(index: number): Wire | undefined {
    const edge = this.edges.get(index);
    if (typeof edge !== "string") return edge;
    const [element] = parseElements(edge);
    const wire = element && new Wire(element);
    if (wire) this.edges.set(index, wire);
    return wire;
  }

  private textOf(index: number): Element {
    const group = this.texts.get(index) ?? svgElement("g", { class: "lines" });
    this.texts.set(index, group);
    return group;
  }

  private write(index: number, markup: string): Line[] {
    const group = this.textOf(index);
    const block = this.drawing.scene.blocks[index];
    if (!block) return [];
    if (this.drawing.scene.isMap) {
      // Hundreds come at once, so each is parsed only when it is shown.
      const element = svgElement("g");
      this.shelf.order(element, () => parseElements(markup));
      group.replaceChildren(element);
      return [{ element, top: block.y, bottom: block.y + block.height }];
    }
    const lines = takeLinesApart(markup);
    group.replaceChildren(...lines.map(({ element }) => element));
    return lines.map(({ element, top, contents }, at) => {
      this.shelf.order(element, () => parseContents(element, contents));
      return {
        element,
        top: block.y + top,
        bottom: block.y + (lines[at + 1]?.top ?? block.height),
      };
    });
  }
}

/** A name stands for what it names, the rest of a line for its instruction. */
export function hit(target: Element): Hit | undefined {
  const block = target.closest<SVGElement>("g[data-index]");
  const named = target.closest<SVGElement>("[data-target], [data-anchor]");
  const anchor = named?.dataset.target ?? named?.dataset.anchor;
  const fold = named?.classList.contains("fold") ?? false;
  const loop = target.closest(".loop-button") !== null;
  return block && anchor ? { anchor, block: Number(block.dataset.index), fold, loop } : undefined;
}

/** A fold also gets its name from them. */
function parseContents(group: Element, markup: string): Element[] {
  const contents = parseElements(markup);
  if (group.classList.contains("fold")) {
    group.role = "button";
    group.ariaLabel = `Unfold ${contents.find((each) => each.matches("text"))?.textContent ?? ""}`;
  }
  return contents;
}
