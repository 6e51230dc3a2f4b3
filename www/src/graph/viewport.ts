// Shows a drawing in one pane or two, with pan, zoom and selection. It uses no framework.

import { pointer } from "d3-selection";
import { ignoreAbandoned } from "../engine/client";
import type { Match, Overlay, Place, Scene, View } from "../engine/protocol";
import { Camera, prefersStillness } from "./camera";
import type { Point, Pose } from "./camera";
import type { Drawing } from "./drawing";
import { fitting, inSight, leastSplitWidth, mapScale, shareOf, showing, steady } from "./framing";
import type { Sight, Size } from "./framing";
import { Minimap } from "./minimap";
import type { Shot } from "./motion";
import { opening } from "./opening";
import type { Opening } from "./opening";
import { hit, Pane } from "./pane";
import type { Hit } from "./pane";
import { Crossing, nearest } from "./passage";
import type { Passage } from "./passage";
import { nextTask } from "./svg";
import { describe } from "./description";
import interactionRules from "./viewport.css?inline";

interface Listeners {
  /** Nothing means that the background was clicked. */
  pick: (hit: Hit | undefined) => void;
  /** A double click. */
  open: (hit: Hit) => void;
  unfold: (anchor: string) => void;
  toggleLoop: (header: string) => void;
  /** Asks for the map, or for the instructions. */
  chooseMap: (isMap: boolean) => void;
  move: (pose: Pose) => void;
  resize: (size: Size) => void;
}

const arrows: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-80, 0],
  ArrowRight: [80, 0],
  ArrowUp: [0, -80],
  ArrowDown: [0, 80],
};

const lineHeight = 20;

export class Viewport {
  readonly element = document.createElement("div");
  private readonly frames = [document.createElement("div"), document.createElement("div")];
  private readonly camera: Camera;
  private readonly minimap = new Minimap((x, y) => this.centre(x, y));
  private readonly styleSheet = new CSSStyleSheet();
  private panes: Pane[] = [];
  private shown: { scene: Scene; size: Size; featured?: Place | undefined } | undefined;
  private sight: Sight = {
    isFar: false,
    blocks: [],
    edges: [],
    readable: [],
    left: 0,
    right: 0,
    top: 0,
    bottom: 0,
  };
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
  private readonly crossing = new Crossing((isMap) => this.listeners.chooseMap(isMap));
  /** The scale at which the map and the instructions were last chosen between. */
  private judgedScale = 1;
  /** The anchor of the card that Enter opens. */
  private currentCard: string | undefined;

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
      if (found && !found.fold && !found.loop) listeners.open(found);
    });
    element.addEventListener("keydown", (event) => {
      const [offset, focused] = [arrows[event.key], hit(event.target as Element)];
      const presses = ["Enter", " "].includes(event.key);
      if (offset) this.camera.pan(...offset);
      else if (presses && (focused?.fold || focused?.loop)) this.unfold(focused);
      else if (event.key === "Enter" && this.shown?.scene.isMap) this.openCurrentCard();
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
    // The user is in the middle of a zoom, which one long task would hold up.
    if (this.shown && this.shown.scene.isMap !== scene.isMap) await nextTask();
    if (this.latest !== drawing) return;
    const size = this.paneSize(panes.length);
    const first = inSight(scene, this.poseFor(scene, size), size).readable;
    await Promise.all(panes.map((pane) => pane.fill(first)));
    if (this.latest !== drawing) return;

    const pose = this.poseFor(scene, size);
    const old = this.shot();
    const arrived = this.crossing.arrivalIn(scene, size, old);
    this.automatic ||= old?.scene.name !== scene.name;
    if (arrived) this.automatic = false;
    if (old?.scene.name !== scene.name || old.scene.isMap !== scene.isMap) {
      this.crossing.end();
      this.currentCard = scene.blocks[arrived?.index ?? -1]?.anchor;
    }
    this.unfolded = undefined;
    this.panes = panes;
    this.shown = { scene, size };
    this.overlays = {};
    this.element.ariaLabel = describe(scene);
    // It measures the viewport, which costs nothing while the document is as it was.
    this.showMinimap();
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
    this.place(pose);
    this.select(this.selected);
    if (old?.scene.name === scene.name && old.scene.id !== scene.id && !prefersStillness()) {
      for (const pane of panes) pane.enter(old, pose, size);
    }
    if (arrived?.index !== undefined) this.flash(arrived.index);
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
    if (!this.shown) return;
    const whole = fitting(this.shown.scene, this.shown.size);
    if (!this.cross(whole.k, { kind: "fit" })) this.camera.glide(whole);
  }

  zoomTo(scale: number): void {
    const focus = this.middle();
    if (this.cross(scale, { kind: "zoom", focus, scale })) return;
    this.camera.glide(this.camera.scaled(scale, focus));
  }

  /** The change that the picture opens on. */
  get featured(): Place | undefined {
    if (!this.shown) return undefined;
    this.shown.featured ??= this.opening(this.shown.scene, this.shown.size).place;
    return this.shown.featured;
  }

  /** Brings a line into view at a size that can be read, unless it is there already. */
  reveal({ block: index, y }: Place): void {
    const block = this.shown?.scene.blocks[index];
    if (!this.shown || !block) return;
    const { scene, size } = this.shown;
    const { pose } = this.camera;
    this.currentCard = block.anchor;
    const target = showing(
      scene,
      block,
      y,
      scene.isMap && this.sight.isFar ? mapScale : pose.k,
      size,
    );
    const [left, top] = [pose.x + block.x * pose.k, pose.y + y * pose.k];
    const across = left >= 0 && left + block.width * pose.k <= size.width;
    const isThere = across && top >= 0 && top < size.height - (scene.isMap ? 16 : 100);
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

  /** From afar there is nothing to select, so a click goes closer. On a map, only Shift selects. */
  private clicked(event: MouseEvent, frame: HTMLElement): void {
    const found = hit(event.target as Element);
    const scene = this.shown?.scene;
    if (!scene) return;
    if (this.sight.isFar) {
      this.camera.glide(this.camera.scaled(scene.isMap ? mapScale : 1, pointer(event, frame)));
    } else if (found?.fold || found?.loop) this.unfold(found);
    else if (found && scene.isMap && !event.shiftKey) this.openCard(found.anchor);
    else this.listeners.pick(found);
  }

  private openCard(anchor: string): void {
    this.element.focus({ preventScroll: true });
    this.cross(1, { kind: "open", anchor });
  }

  /** The card that the user last went to, or else the one in the middle. */
  private openCurrentCard(): void {
    const blocks = this.shown?.scene.blocks ?? [];
    const inView = this.sight.blocks.map((index) => blocks[index]);
    const current = inView.find((block) => block?.anchor === this.currentCard);
    const card = current ?? nearest(blocks, this.camera.pose, this.middle());
    if (card) this.openCard(card.anchor);
  }

  private cross(scale: number, passage: Passage): boolean {
    const { shown } = this;
    return shown !== undefined && this.crossing.request(shown.scene, shown.size, scale, passage);
  }

  private shot(): Shot | undefined {
    return this.shown && { scene: this.shown.scene, pose: this.camera.pose };
  }

  private middle(): Point {
    const { width, height } = this.shown?.size ?? { width: 0, height: 0 };
    return [width / 2, height / 2];
  }

  private unfold({ anchor, block, loop }: Hit): void {
    this.unfolded = this.shown?.scene.blocks[block]?.anchor;
    this.automatic = false;
    // The fold is about to go, and would take the focus with it.
    this.element.focus({ preventScroll: true });
    if (loop) this.listeners.toggleLoop(anchor);
    else this.listeners.unfold(anchor);
  }

  /** Such a map stays whole from step to step, and grows as its loops fold. */
  private isWholeMap(): boolean {
    if (!this.shown?.scene.isMap) return false;
    const [whole, { pose }] = [fitting(this.shown.scene, this.shown.size), this.camera];
    return pose.k === whole.k && Math.hypot(pose.x - whole.x, pose.y - whole.y) < 1;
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

  private opening(scene: Scene, size: Size): Opening {
    return opening(scene, size, this.latest?.shells.length === 2, this.home);
  }

  private poseFor(scene: Scene, size: Size): Pose {
    const old = this.shown;
    const afresh = () => this.opening(scene, size).pose;
    if (old?.scene.name !== scene.name) return afresh();
    if (old.scene.isMap !== scene.isMap) {
      return this.crossing.arrivalIn(scene, size, this.shot())?.pose ?? afresh();
    }
    if (this.isWholeMap() || (this.automatic && this.pinned === undefined)) return afresh();
    const { pose } = this.camera;
    // A map that has become small is better seen whole than from one of its cards.
    if (scene.isMap && scene.id !== old.scene.id && fitting(scene, size).k >= pose.k)
      return afresh();
    const centred = { ...pose, x: pose.x + (size.width - old.size.width) / 2 };
    return steady(old.scene, scene, centred, size, this.unfolded ?? this.pinned) ?? afresh();
  }

  private paneSize(count: number): Size {
    const { clientWidth: width, clientHeight: height } = this.element;
    return shareOf({ width, height }, count);
  }

  private resized(): void {
    this.element.toggleAttribute("data-stacked", this.element.clientWidth < leastSplitWidth);
    if (this.element.clientWidth === 0) return;
    this.listeners.resize(this.paneSize(1));
    if (!this.shown) return;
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
    if (!this.camera.isHeld && pose.k !== this.judgedScale) {
      this.judgedScale = pose.k;
      const focus = this.camera.focus ?? this.middle();
      if (!this.placing) this.cross(pose.k, { kind: "zoom", focus });
    }
    if (!this.filling) this.fillInView().catch(ignoreAbandoned);
  }

  /** One request at a time, however fast the camera moves. */
  private async fillInView(): Promise<void> {
    this.filling = true;
    try {
      for (let done; done !== this.camera.pose;) {
        done = this.camera.pose;
        const { readable } = this.sight;
        await Promise.all(this.panes.map((pane) => pane.fill(readable)));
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
