// The frame around an embedded picture: its toolbar and its messages.

import fontAddress from "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2";
import type { FunctionEntry, ParsedRow } from "../engine/protocol";
import colours from "../styles/colours.css?inline";
import rules from "./embed.css?inline";
import { keepKeys } from "./keys";

export const styleSheet = new CSSStyleSheet();
styleSheet.replaceSync(colours + rules);
// A shadow root cannot declare a font. This name is ours alone, so the host's text does not change.
document.fonts.add(
  new FontFace("Passlens Mono", `url(${fontAddress})`, { weight: "100 800", display: "swap" }),
);

interface Listeners {
  toggle: (row: number, ticked: boolean) => void;
  choose: (name: string) => void;
  zoom: (factor: number) => void;
  fit: () => void;
  fold: () => void;
  edit: () => void;
}

export class Chrome {
  readonly passes = make("div", { className: "passes", role: "group", ariaLabel: "Passes" });
  readonly functions = make("select", { ariaLabel: "Function", hidden: true });
  readonly edit = make("button", { ariaExpanded: "false", hidden: true }, "Edit");
  readonly fold = make("button", { title: "Fold what did not change", hidden: true }, "Fold");
  readonly link = make(
    "a",
    { target: "_blank", rel: "noopener", hidden: true },
    "Open in Passlens ↗",
  );
  readonly editor = make("div", { className: "editor", hidden: true });
  readonly canvas = make("div", { className: "canvas-frame" });
  readonly problem = make("p", { className: "problem", role: "alert", hidden: true });
  readonly element: HTMLElement;

  constructor(private readonly listeners: Listeners) {
    const button = (sign: string, label: string, onclick: () => void) =>
      make("button", { ariaLabel: label, title: label, onclick }, sign);
    this.canvas.append(
      make(
        "div",
        { className: "zoom" },
        this.fold,
        button("−", "Zoom out", () => listeners.zoom(1 / 1.4)),
        button("+", "Zoom in", () => listeners.zoom(1.4)),
        button("Fit", "Fit", listeners.fit),
      ),
    );
    this.fold.onclick = listeners.fold;
    this.edit.onclick = listeners.edit;
    this.functions.onchange = () => listeners.choose(this.functions.value);
    const actions = make("div", { className: "actions" }, this.functions, this.edit, this.link);
    const bar = make("div", { className: "toolbar" }, this.passes, actions);
    this.element = make("div", { className: "embed" }, bar, this.editor, this.problem, this.canvas);
    keepKeys(this.element);
  }

  /** Boxes that are there already stay, and with them the focus. */
  showPasses(rows: ParsedRow[], unticked: Set<number>, fixed: boolean): void {
    const key = JSON.stringify([rows.map(({ text }) => text), fixed]);
    if (this.passes.dataset.key !== key) {
      this.passes.dataset.key = key;
      this.passes.replaceChildren(...rows.map(({ text }, index) => this.pass(text, index, fixed)));
    }
    for (const [index, box] of this.passes.querySelectorAll("input").entries()) {
      box.checked = !unticked.has(index);
    }
  }

  /** For each pass, why it does not apply to the text. */
  showObjections(objections: (string | undefined)[]): void {
    for (const [index, pass] of this.passes.querySelectorAll<HTMLElement>(":scope > *").entries()) {
      const objection = objections[index];
      pass.title = objection ? `Skipped, as ${objection}` : "";
      pass.toggleAttribute("data-skipped", objection !== undefined);
    }
  }

  showFunctions(all: FunctionEntry[], chosen: string | undefined): void {
    const options = all.map(({ name, status }) =>
      make(
        "option",
        { value: name, selected: name === chosen },
        `@${name}${status === "same" ? "" : " •"}`,
      ),
    );
    this.functions.replaceChildren(...options);
    this.functions.hidden = all.length < 2;
  }

  /** A small picture has no need of the button, until it has been of use. */
  showFolding(isOn: boolean): void {
    this.fold.ariaPressed = String(isOn);
    this.fold.hidden &&= !isOn;
  }

  showProblem(message: string | undefined): void {
    this.problem.textContent = message ?? "";
    this.problem.hidden = message === undefined;
    this.canvas.toggleAttribute("data-stale", message !== undefined);
  }

  private pass(text: string, index: number, fixed: boolean): HTMLElement {
    if (fixed) return make("span", {}, text);
    const box = make("input", { type: "checkbox" });
    box.onchange = () => this.listeners.toggle(index, box.checked);
    return make("label", {}, box, text);
  }
}

function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
