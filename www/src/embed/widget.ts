// What an embedded view shows: it runs the element's passes, and keeps the picture in step with it.

import type { PasslensElement } from "../../api/element";
import type { Editor } from "../editor/editor";
import { Abandoned, Engine } from "../engine/client";
import { Connection } from "../engine/connection";
import { printTicked } from "../engine/pipeline";
import type { ParsedRow, Range, Scene } from "../engine/protocol";
import { describe } from "../graph/description";
import { layouts, loadDrawing } from "../graph/drawing";
import { leastSplitWidth, Viewport } from "../graph/viewport";
import { toFragment } from "../sharing/link";
import { readSource } from "../sharing/source";
import type { PartialState } from "../sharing/state";
import { Chrome, styleSheet } from "./chrome";

import { themeAround, watchTheme } from "./theme";

const tallest = 620;
/** This file is in the site's `assets` folder. */
const playground = import.meta.url.replace(/[^/]*\/[^/]*$/, "");

const workerLost = new EventTarget();
const connection = new Connection((detail) =>
  workerLost.dispatchEvent(new CustomEvent("lost", { detail })),
);

export class Widget {
  private readonly engine = new Engine(connection);
  private readonly lifetime = new AbortController();
  private work = new AbortController();
  private readonly fetched = new Map<string, Promise<string>>();
  private unticked = new Set<number>();
  private rows: ParsedRow[] = [];
  /** What the session and the toolbar were last given. */
  private known: { text?: string; passes?: string } = {};
  private editor: Editor | undefined;
  /** What the editor was given or last gave, with its own line ends. */
  private editorText: string | undefined;
  private isEdited = false;
  private scale = 1;
  /** The picture on screen, and the folds that the reader has opened in it. */
  private shown: { name: string; range: Range; opened: string[] } | undefined;
  private readonly viewport = new Viewport(
    {
      pick: (hit) => this.viewport.select(hit?.anchor),
      open: () => undefined,
      unfold: (anchor) => this.unfold(anchor),
      zoom: (scale) => (this.scale = scale),
    },
    true,
  );
  private readonly chrome = new Chrome({
    toggle: (row, ticked) => {
      this.unticked[ticked ? "delete" : "add"](row);
      this.changed();
    },
    choose: (name) => (this.host.function = name),
    zoom: (factor) => this.viewport.zoomTo(this.scale * factor),
    fit: () => this.viewport.fit(),
    fold: () => {
      const isOn = this.chrome.fold.ariaPressed === "true";
      this.host.setAttribute("fold", isOn ? "off" : "on");
    },
    edit: () => void this.toggleEditor(),
  });

  constructor(
    private readonly host: PasslensElement,
    private readonly root: ShadowRoot,
  ) {
    const { signal } = this.lifetime;
    if (!root.adoptedStyleSheets.includes(styleSheet)) root.adoptedStyleSheets.push(styleSheet);
    this.chrome.canvas.prepend(this.viewport.element);
    watchTheme(() => this.applyTheme(), signal);
    const onLost = (event: Event) => {
      this.known.text = undefined;
      this.fail(`The engine stopped. ${(event as CustomEvent<string>).detail}`);
    };
    workerLost.addEventListener("lost", onLost, { signal });
    this.update();
  }

  update(): void {
    this.work.abort();
    this.work = new AbortController();
    this.shown = undefined;
    this.applyTheme();
    const height = this.host.getAttribute("height") ?? "";
    this.chrome.element.style.height = /^\d+$/.test(height) ? `${height}px` : height;
    this.chrome.edit.hidden = !this.host.editable;
    this.chrome.editor.hidden ||= !this.host.editable;
    this.begin((signal) => this.render(signal));
  }

  close(): void {
    this.work.abort();
    this.lifetime.abort();
    this.engine.close();
    this.root.replaceChildren(document.createElement("slot"));
  }

  /** The next update aborts it. */
  private begin(work: (signal: AbortSignal) => Promise<unknown>): void {
    const { signal } = this.work;
    work(signal).catch((error: unknown) => {
      if (!signal.aborted && !(error instanceof Abandoned)) this.fail((error as Error).message);
    });
  }

  private async render(signal: AbortSignal): Promise<void> {
    const { host, engine, chrome } = this;
    const text = (await this.load("src")) ?? host.text;
    const other = (await this.load("compare-src")) ?? host.compare;
    signal.throwIfAborted();
    if (this.editor && this.editorText !== text) {
      this.editorText = text;
      // Undo leads back to what the reader typed, but not to an earlier text of the host.
      if (this.isEdited) this.editor.replace(text);
      else this.editor.reset(text);
    }
    const range = await (other === undefined
      ? this.runPasses(text, signal)
      : this.compare(text, other, signal));
    const functions = await engine.call("functions", [range], signal);
    const name =
      host.function ?? (functions.find(({ status }) => status !== "same") ?? functions[0])?.name;
    chrome.showFunctions(functions, name);
    if (name === undefined) throw new Error("The IR defines no function.");
    this.shown = { name, range, opened: [] };
    const scene = await this.draw(name, range, [], signal);
    const input: PartialState =
      other === undefined
        ? { text, passes: host.passes, unticked: [...this.unticked] }
        : { mode: "compare", compared: [text, other] };
    const state = { ...input, function: name, view: host.view, fold: this.foldChoice() };
    const fragment = await toFragment(state).catch(() => undefined);
    signal.throwIfAborted();
    chrome.link.hidden = fragment === undefined;
    chrome.link.href = playground + (fragment ?? "");
    this.tell("passlens-render", {
      function: name,
      summary: describe(scene),
      functions: functions.map(({ name, status }) => ({ name, status })),
    });
  }

  private async draw(name: string, range: Range, opened: string[], signal: AbortSignal) {
    const [layout, folding] = [layouts[this.host.view], { on: this.foldChoice(), opened }];
    const drawing = await loadDrawing(this.engine, name, range, layout, folding, signal);
    if (!drawing) throw new Error(`The IR defines no function @${name}.`);
    this.chrome.showProblem(undefined);
    this.chrome.showFolding(drawing.scene.folding);
    this.mount(drawing.scene);
    await this.viewport.show(drawing);
    return drawing.scene;
  }

  private unfold(anchor: string): void {
    if (!this.shown) return;
    const { name, range, opened } = this.shown;
    opened.push(anchor);
    this.begin((signal) => this.draw(name, range, [...opened], signal));
  }

  private foldChoice(): boolean | undefined {
    const choice = this.host.getAttribute("fold");
    return choice === null || choice === "auto" ? undefined : choice !== "off";
  }

  /** The text at the address that an attribute holds. */
  private async load(attribute: string): Promise<string | undefined> {
    const address = this.host.getAttribute(attribute);
    if (address === null) return undefined;
    const text = this.fetched.get(address) ?? fetchText(address, this.engine);
    this.fetched.set(address, text);
    return text;
  }

  private async read(text: string, signal: AbortSignal): Promise<void> {
    if (text === this.known.text) return;
    this.known.text = undefined;
    const { notes } = await this.engine.call("read", [text, false], signal);
    this.editor?.showNotes(notes);
    const error = notes.find(({ severity }) => severity === "error");
    if (error) throw new Error(`Line ${error.line}: ${error.message}.`);
    this.known.text = text;
  }

  /** Faulty texts are drawn too, with their faults marked. */
  private async compare(before: string, after: string, signal: AbortSignal): Promise<Range> {
    this.chrome.showPasses([], this.unticked, true);
    const [reading] = await this.engine.call("compare", [before, after], signal);
    this.editor?.showNotes(reading?.notes ?? []);
    return { from: 0, to: 1 };
  }

  private async runPasses(text: string, signal: AbortSignal): Promise<Range> {
    await this.read(text, signal);
    const { passes, fixed } = this.host;
    const { rows, error } = await this.engine.call("parsePipeline", [passes], signal);
    if (error) throw new Error(`In the passes: ${error.message}`);
    const unticked = this.host.getAttribute("unticked")?.match(/\d+/g)?.map(Number) ?? [];
    const given = JSON.stringify([rows.map(({ text }) => text), unticked]);
    if (given !== this.known.passes) this.unticked = new Set(unticked);
    [this.known.passes, this.rows] = [given, rows];
    const catalog = await this.engine.call("catalog", [], signal);
    // Without its box, an unticked pass would look as if it ran.
    const listed = rows.filter((_, index) => !fixed || !this.unticked.has(index));
    this.chrome.showPasses(listed, this.unticked, fixed);
    this.chrome.showObjections(
      listed.map((row) => catalog.passes.find(({ name }) => name === row.name)?.objection),
    );
    const options = {
      skip: [...this.unticked],
      functions: [],
      verifyEach: false,
      honourOptnone: false,
    };
    const { problem } = await this.engine.run(passes, options, signal, () => undefined);
    if (problem) throw new Error(problem);
    return { from: 0, to: rows.length };
  }

  /** The first picture decides the height, so that a toggle does not move the page under the reader. */
  private mount(scene?: Scene): void {
    const { element, canvas } = this.chrome;
    if (this.root.lastChild !== element) this.root.replaceChildren(element);
    if (!scene || canvas.style.getPropertyValue("--natural-height")) return;
    const panes = layouts[this.host.view].length;
    const [columns, rows] = canvas.clientWidth < leastSplitWidth ? [1, panes] : [panes, 1];
    const width = canvas.clientWidth / columns - 32;
    const scale = Math.max(0.72, Math.min(1, width / scene.width));
    canvas.style.setProperty(
      "--natural-height",
      `${Math.min(tallest, rows * (Math.ceil(scene.height * scale) + 32))}px`,
    );
  }

  private fail(message: string): void {
    this.mount();
    this.chrome.showProblem(message);
    // With no picture to show, the reader should at least have the code.
    const hasPicture = this.viewport.element.childElementCount > 0;
    if (!hasPicture) this.root.replaceChildren(this.chrome.element, document.createElement("slot"));
    this.tell("passlens-error", { message });
  }

  private changed(): void {
    this.update();
    const passes = printTicked(this.rows, (index) => !this.unticked.has(index));
    this.tell("passlens-change", {
      text: this.editor?.text() ?? this.known.text ?? this.host.text,
      passes,
    });
  }

  private async toggleEditor(): Promise<void> {
    const { editor: parent, edit } = this.chrome;
    parent.hidden = !parent.hidden;
    edit.ariaExpanded = String(!parent.hidden);
    const [{ mountEditor }, text] = await Promise.all([import("./editing"), this.load("src")]);
    if (this.editor) return;
    this.editorText = text ?? this.host.text;
    this.editor = mountEditor(parent, this.editorText, (edited) => {
      if (edited === this.editorText) return;
      this.isEdited = true;
      this.host.text = this.editorText = edited;
      this.changed();
    });
  }

  private applyTheme(): void {
    const theme = this.host.theme === "auto" ? themeAround(this.host) : this.host.theme;
    this.chrome.element.dataset.theme = theme;
    this.viewport.setTheme(theme);
  }

  private tell<Type extends "passlens-render" | "passlens-change" | "passlens-error">(
    type: Type,
    detail: HTMLElementEventMap[Type]["detail"],
  ): void {
    this.host.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}

async function fetchText(address: string, engine: Engine): Promise<string> {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok)
    throw new Error(`${address} could not be loaded${response ? ` (${response.status})` : ""}.`);
  return readSource(address, await response.blob(), engine);
}
