// The frame around an embedded picture: its toolbar and its messages.

import fontAddress from "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2";
import type { Row } from "../controller/rows";
import { explanation, sentence } from "../controller/verdict";
import type { FunctionEntry, PassEntry, Verdict } from "../engine/protocol";
import colours from "../styles/colours.css?inline";
import rules from "./embed.css?inline";
import { keepKeys } from "./keys";
import { make } from "./make";

export const styleSheet = new CSSStyleSheet();
styleSheet.replaceSync(colours + rules);
// A shadow root cannot declare a font. This name is ours alone, so the host's text does not change.
document.fonts.add(
  new FontFace("Passlens Mono", `url(${fontAddress})`, { weight: "100 800", display: "swap" }),
);

const verdictSigns = { proved: "✓", agrees: "≈", differs: "✗", unchecked: "?" };

interface Listeners {
  toggle: (row: number, ticked: boolean) => void;
  choose: (name: string) => void;
  showAll: () => void;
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
  private readonly steps = make("button", {
    className: "steps",
    title: "Show all steps",
    hidden: true,
  });
  private readonly outside = make(
    "button",
    { className: "outside", hidden: true },
    "Changed outside functions",
  );
  private readonly listing = make("div", { className: "listing", tabIndex: 0, hidden: true });
  private readonly caption = make("p", { className: "caption", hidden: true });
  private readonly verdict = make("p", {
    className: "verdict",
    role: "group",
    ariaLabel: "Verdict",
    ariaLive: "polite",
    tabIndex: 0,
    hidden: true,
  });

  /** `lesson` has the parts that only some views show. */
  constructor(
    private readonly listeners: Listeners,
    lesson: Record<"stepper" | "overlay" | "source", HTMLElement>,
  ) {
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
    this.steps.onclick = listeners.showAll;
    this.outside.onclick = () => listeners.choose(this.outside.value);
    this.edit.onclick = listeners.edit;
    this.functions.onchange = () => listeners.choose(this.functions.value);
    const actions = make(
      "div",
      { className: "actions" },
      this.steps,
      lesson.overlay,
      this.outside,
      this.functions,
      this.edit,
      this.link,
    );
    const bar = make("div", { className: "toolbar" }, lesson.stepper, this.passes, actions);
    this.element = make(
      "div",
      { className: "embed" },
      bar,
      this.editor,
      this.problem,
      lesson.source,
      this.canvas,
      this.listing,
      this.caption,
      this.verdict,
    );
    keepKeys(this.element);
  }

  /** In pixels, or as a CSS length. Without one, the picture decides. */
  setHeight(height: string): void {
    this.element.style.height = /^\d+$/.test(height) ? `${height}px` : height;
    this.element.toggleAttribute("data-sized", /\d[^%]*$/.test(height));
  }

  /** Boxes that are there already stay, and with them the focus. */
  showPasses(all: Row[], catalog: PassEntry[], fixed: boolean): void {
    // Without its box, an unticked pass would look as if it ran.
    const rows = all.filter(({ ticked }) => ticked || !fixed);
    const key = JSON.stringify([rows.map(({ text }) => text), fixed]);
    if (this.passes.dataset.key !== key) {
      this.passes.dataset.key = key;
      this.passes.replaceChildren(...rows.map(({ text }, index) => this.pass(text, index, fixed)));
    }
    for (const [index, pass] of this.passes.querySelectorAll<HTMLElement>(":scope > *").entries()) {
      const [row, box] = [rows[index], pass.querySelector("input")];
      const reason = catalog.find(({ name }) => name === row?.name)?.skipReason;
      if (box) box.checked = row?.ticked ?? false;
      pass.title = reason ? `Skipped, as ${reason}` : "";
      pass.toggleAttribute("data-skipped", reason !== undefined);
    }
  }

  /** Names the passes that the picture is of, unless it is of all. */
  showSteps(passes: string | undefined): void {
    this.steps.textContent = `Only ${passes ?? ""} ×`;
    this.steps.hidden = passes === undefined;
  }

  showFunctions(all: FunctionEntry[], chosen: string | undefined): void {
    const options = all.map(({ name, title, status, isFunction }) => {
      const label = `${isFunction ? "@" : ""}${title}${status === "same" ? "" : " •"}`;
      return make("option", { value: name, selected: name === chosen }, label);
    });
    this.functions.replaceChildren(...options);
    this.functions.hidden = all.length < 2;
    const outside = all.find(({ isFunction, status }) => !isFunction && status !== "same");
    this.outside.value = outside?.name ?? "";
    this.outside.hidden = !outside || outside.name === chosen;
  }

  /** Text in place of the picture. */
  showListing(text: string | undefined): void {
    this.listing.textContent = text ?? "";
    this.listing.hidden = text === undefined;
    this.canvas.hidden = text !== undefined;
  }

  showCaption(text: string | undefined): void {
    this.caption.textContent = text ?? "";
    this.caption.hidden = !text;
  }

  /** Without a verdict it shows the `note`, and without that too it takes no room. */
  showVerdict(verdict: Verdict | undefined, note: string | undefined, isBusy: boolean): void {
    const line = this.verdict;
    // Between two verdicts the line keeps its height, so that the page does not move.
    line.style.minHeight = note === "" && !line.hidden ? `${line.offsetHeight}px` : "";
    line.hidden = !verdict && note === undefined;
    line.ariaBusy = String(isBusy);
    line.dataset.kind = verdict?.kind ?? "";
    if (!verdict) {
      line.replaceChildren(note ?? "");
      return;
    }
    const sign = make("span", { ariaHidden: "true" }, `${verdictSigns[verdict.kind]} `);
    const summary = make("b", {}, sign, `${sentence(verdict.summary)}.`);
    line.replaceChildren(summary, ` ${explanation(verdict)}`);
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
