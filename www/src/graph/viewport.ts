// Shows a drawing in one pane or two, with pan, zoom and selection. It uses no framework.

import { pointer } from "d3-selection";
import { ignoreAbandoned } from "../engine/client";
import type { Match, Overlay, Place, Scene, View } from "../engine/protocol";
import { Camera, prefersStillness } from "./camera";
import type { Pose } from "./camera";
import type { Drawing } from "./drawing";
import { fitting, inSight, opening, showing, steady, textScale } from "./framing";
import type { Sight, Size } from "./framing";
import { Minimap } from "./minimap";
import { hit, Pane } from "./pane";
import type { Hit } from "./pane";
import { describe } from "./description";
import interactionRules from "./viewport.css?inline";

interface Listeners {
  /** Nothing means that the background was clicked. */
  pick: (hit: Hit | undefined) => void;
  /** A double click. */
  open: (hit: Hit) => void;
  unfold: (anchor: string) => void;
  move: (pose: Pose) => void;
}

const arrows: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-80, 0],
  ArrowRight: [80, 0],
  ArrowUp: [0, -80],
  ArrowDown: [0, 80],
};

const lineHeight = 20;

/** Narrower than this, two panes stand one above the other. */
export const leastSplitWidth = 560;

export class Viewport {
  readonly element = document.createElement("div");
  private readonly frames = [document.createElement("div"), document.createElement("div")];
  private readonly camera: Camera;
  private readonly minimap = new Minimap((x, y) => this.centre(x, y));
  private readonly styleSheet = new CSSStyleSheet();
  private panes: Pane[] = [];
  private shown: { scene: Scene; size: Size } | undefined;
  private sight: Sight = { blocks: [], edges: [], left: 0, right: 0, top: 0, bottom: 0 };
  private latest: Drawing | undefined;
  private home: string | undefined;
  private theme = "light";
  private selected: string | undefined;
  /** The anchor of the block that must not move on screen. */
  private pinned: string | undefined;
  /** The same for the next picture only: the block in which a fold was opened. */
  private unfolded: string | undefined;
  private matches = new Set<string>();
  private currentMatch: string | undefined;
  private overlays: Partial<Record<View, Overlay>> = {};
  /** Until the user takes the camera, each new picture and each resize is framed afresh. */
  private automatic = true;
  private placing = false;
  private filling = false;

  /** One that is `embedded` in a longer page leaves scrolling up and down to that page. */
  constructor(
    private readonly listeners: Listeners,
    embedded = false,
  ) {
    const { element } = this;
    const height = () => this.shown?.scene.height ?? 0;
    this.camera = new Camera((pose) => this.moved(pose), embedded, height);
    element.toggleAttribute("data-embedded", embedded);
    element.className = "viewport";
    element.tabIndex = 0;
    element.role = "group";
    for (const frame of this.frames) {
      frame.className = "side";
      this.camera.attach(frame);
      frame.addEventListener("click", (event) => this.clicked(event, frame));
    }
    element.addEventListener("dblclick", (event) => {
      const found = hit(event.target as Element);
      if (found && !found.fold) listeners.open(found);
    });
    element.addEventListener("keydown", (event) => {
      const [offset, focused] = [arrows[event.key], hit(event.target as Element)];
      if (offset) this.camera.pan(...offset);
      else if (focused?.fold && ["Enter", " "].includes(event.key)) this.unfold(focused);
      else return;
      event.preventDefault();
    });
    element.addEventListener("focusin", ({ target }) => this.followFocus(target as Element));
    new ResizeObserver(() => this.resized()).observe(element);
  }

  /** The old picture stays until the new one is complete. A call graph opens on `home`. */
  async show(drawing: Drawing | undefined, home?: string): Promise<void> {
    this.latest = drawing;
    this.home = home;
    if (!drawing) {
      this.panes = [];
      this.shown = undefined;
      this.element.replaceChildren();
      this.element.ariaLabel = "Graph";
      return;
    }
    const { scene, shells } = drawing;
    this.adopt(drawing.styleSheet);
    const panes = await Promise.all(
      shells.map(({ view, markup }) => Pane.create(drawing, view, markup)),
    );
    if (this.latest !== drawing) return;
    const size = this.paneSize(panes.length);
    const first = inSight(scene, this.poseFor(scene, size), size).blocks;
    await Promise.all(panes.map((pane) => pane.fill(first)));
    if (this.latest !== drawing) return;

    const pose = this.poseFor(scene, size);
    const old = this.shown && { scene: this.shown.scene, pose: this.camera.pose };
    this.automatic ||= old?.scene.name !== scene.name;
    this.unfolded = undefined;
    this.panes = panes;
    this.shown = { scene, size };
    this.overlays = {};
    this.element.ariaLabel = describe(scene);
    const frames = this.frames.slice(0, panes.length);
    for (const [index, pane] of panes.entries()) {
      pane.svg.dataset.theme = this.theme;
      frames[index]?.replaceChildren(pane.svg);
      frames[index]?.setAttribute("data-view", pane.view);
    }
    const children = [...frames, this.minimap.element];
    if (this.element.childElementCount !== children.length) {
      this.element.replaceChildren(...children);
    }
    this.showMinimap();
    this.place(pose);
    this.select(this.selected);
    if (old?.scene.name === scene.name && old.scene.id !== scene.id && !prefersStillness()) {
      for (const pane of panes) pane.enter(old, pose, size);
    }
  }

  setTheme(theme: "light" | "dark"): void {
    this.theme = theme;
    for (const pane of this.panes) pane.svg.dataset.theme = theme;
    this.minimap.repaint();
  }

  select(anchor: string | undefined): void {
    this.selected = anchor;
    if (anchor === undefined) this.pinned = undefined;
    for (const pane of this.panes) pane.highlight(anchor);
  }

  /** Keeps this block where it is on screen when the picture is replaced. */
  pin(block: number): void {
    this.pinned = this.shown?.scene.blocks[block]?.anchor;
  }

  setOverlays(overlays: Partial<Record<View, Overlay>>): void {
    this.overlays = overlays;
    this.decorate();
  }

  setMatches(matches: Match[], current: number): void {
    this.matches = new Set(matches.map(({ shown }) => shown));
    this.currentMatch = matches[current]?.shown;
    this.minimap.setMatches(matches.map(({ block }) => block));
    this.decorate();
  }

  fit(): void {
    if (this.shown) this.camera.glide(fitting(this.shown.scene, this.shown.size));
  }

  zoomTo(scale: number): void {
    const { width, height } = this.shown?.size ?? { width: 0, height: 0 };
    this.camera.glide(this.camera.scaled(scale, [width / 2, height / 2]));
  }

  /** Brings a line into view at a size that can be read, unless it is there already. */
  reveal({ block: index, y }: Place): void {
    const block = this.shown?.scene.blocks[index];
    if (!this.shown || !block) return;
    const { scene, size } = this.shown;
    const { pose } = this.camera;
    const target = showing(scene, block, y, pose.k, size);
    const [left, top] = [pose.x + block.x * pose.k, pose.y + y * pose.k];
    const across = left >= 0 && left + block.width * pose.k <= size.width;
    const isThere = across && top >= 0 && top < size.height - 100;
    if (!isThere || target.k !== pose.k) this.camera.glide(target);
  }

  /** Moves only if a line has left the pane, and keeps the scale if that can be read. */
  keepInSight(place: Place): void {
    const [box] = this.boxesOf(place);
    if (!this.shown || !box) return;
    const { width, height } = this.shown.size;
    // A line is read from its start.
    const isAcross = box.left >= 0 && box.left + Math.min(box.width, width / 2) <= width;
    if (!isAcross || box.top < 0 || box.bottom > height) this.reveal(place);
  }

  /** Where each pane has a line, from the corner of the viewport. */
  boxesOf({ block: index, y }: Place): DOMRect[] {
    const block = this.shown?.scene.blocks[index];
    if (!this.shown || !block) return [];
    const [{ width, height }, { pose }] = [this.shown.size, this.camera];
    const [across, down] = this.element.hasAttribute("data-stacked") ? [0, height] : [width, 0];
    return this.panes.map((_, pane) => {
      const left = pane * across + pose.x + block.x * pose.k;
      const top = pane * down + pose.y + (y - lineHeight / 2) * pose.k;
      return new DOMRect(left, top, block.width * pose.k, 1.5 * lineHeight * pose.k);
    });
  }

  /** Draws the eye to a block for a moment. */
  flash(block: number): void {
    for (const pane of this.panes) pane.flash(block);
  }

  /** From afar there is nothing to select, so a click goes closer. */
  private clicked(event: MouseEvent, frame: HTMLElement): void {
    const found = hit(event.target as Element);
    if (this.camera.pose.k < textScale) {
      this.camera.glide(this.camera.scaled(1, pointer(event, frame)));
    } else if (found?.fold) this.unfold(found);
    else this.listeners.pick(found);
  }

  private unfold({ anchor, block }: Hit): void {
    this.unfolded = this.shown?.scene.blocks[block]?.anchor;
    this.automatic = false;
    // The fold is about to go, and would take the focus with it.
    this.element.focus({ preventScroll: true });
    this.listeners.unfold(anchor);
  }

  /** Tab can reach a fold just outside the pane. */
  private followFocus(target: Element): void {
    const found = hit(target);
    if (!found || !target.matches(":focus-visible")) return;
    const top = target.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
    const { y, k } = this.camera.pose;
    this.reveal({ block: found.block, y: (top - y) / k, folded: false });
  }

  private centre(x: number, y: number): void {
    if (!this.shown) return;
    const [{ k }, { width, height }] = [this.camera.pose, this.shown.size];
    this.camera.jump({ k, x: width / 2 - x * k, y: height / 2 - y * k });
  }

  private showMinimap(): void {
    const [first, second] = this.panes;
    const view = second ? "unified" : first?.view;
    if (this.shown && view) this.minimap.show(this.shown.scene, view, this.paneSize(1));
  }

  private adopt(rules: string): void {
    if (this.styleSheet.cssRules.length > 0) return;
    this.styleSheet.replaceSync(rules + interactionRules);
    (this.element.getRootNode() as Document | ShadowRoot).adoptedStyleSheets.push(this.styleSheet);
  }

  private poseFor(scene: Scene, size: Size): Pose {
    const old = this.shown;
    const held = !this.automatic || this.pinned !== undefined;
    if (!old || !held || old.scene.name !== scene.name) return opening(scene, size, this.home);
    const { pose } = this.camera;
    const centred = { ...pose, x: pose.x + (size.width - old.size.width) / 2 };
    return (
      steady(old.scene, scene, centred, size, this.unfolded ?? this.pinned) ??
      opening(scene, size, this.home)
    );
  }

  private paneSize(count: number): Size {
    const { clientWidth: width, clientHeight: height } = this.element;
    return width < leastSplitWidth
      ? { width, height: height / count }
      : { width: width / count, height };
  }

  private resized(): void {
    this.element.toggleAttribute("data-stacked", this.element.clientWidth < leastSplitWidth);
    if (!this.shown || this.element.clientWidth === 0) return;
    const size = this.paneSize(this.panes.length);
    const pose = this.poseFor(this.shown.scene, size);
    this.shown.size = size;
    this.showMinimap();
    this.place(pose);
  }

  /** Moves the camera without that counting as the user's doing. */
  private place(pose: Pose): void {
    this.placing = true;
    this.camera.jump(pose);
    this.placing = false;
  }

  private moved(pose: Pose): void {
    if (!this.placing) this.automatic = false;
    if (this.shown) this.sight = inSight(this.shown.scene, pose, this.shown.size);
    for (const pane of this.panes) pane.place(pose, this.sight);
    if (this.shown) this.minimap.place(pose, this.shown.size);
    this.listeners.move(pose);
    if (!this.filling) this.fillInView().catch(ignoreAbandoned);
  }

  /** One request at a time, however fast the camera moves. */
  private async fillInView(): Promise<void> {
    this.filling = true;
    try {
      for (let done; done !== this.camera.pose;) {
        done = this.camera.pose;
        const { blocks } = this.sight;
        await Promise.all(this.panes.map((pane) => pane.fill(blocks)));
        this.select(this.selected);
        this.decorate();
      }
    } finally {
      this.filling = false;
    }
  }

  private decorate(): void {
    for (const pane of this.panes) {
      pane.decorate(this.overlays[pane.view], this.sight.blocks);
      pane.mark(this.matches, this.currentMatch, this.sight.blocks);
    }
  }
}
