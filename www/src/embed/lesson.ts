// What a view has for teaching: a stepper, a choice of overlay, and the source code.

import { computed, effect, signal } from "@preact/signals-core";
import type { Controller } from "../controller/controller";
import { overlayNames } from "../controller/overlays";
import { resource } from "../controller/resource";
import { ignoreAbandoned } from "../engine/client";
import type { OverlayKind, SourceLine } from "../engine/protocol";
import { signs } from "../graph/signs";
import { make } from "./make";

export class Lesson {
  readonly stepper = make("div", { className: "stepper", role: "group", ariaLabel: "Steps" });
  readonly overlay = make("select", { ariaLabel: "Overlay" });
  readonly source = make("div", { className: "source", role: "group", ariaLabel: "Source code" });
  /** The parts that the host has asked for. */
  readonly wanted = signal({ steps: false, overlay: false, source: false });
  readonly hasStepper = computed(() => {
    const { showsLog, stops } = this.controller;
    return showsLog.value || (this.wanted.value.steps && stops.value.length > 0);
  });

  constructor(private readonly controller: Controller) {
    this.showStepper();
    this.showOverlay();
    this.showSource();
  }

  private showStepper(): void {
    const { step, stops, chosenRange, chosenPasses, showsLog } = this.controller;
    const button = (sign: string, label: string, direction: 1 | -1) =>
      make("button", { ariaLabel: label, title: label, onclick: () => step(direction) }, sign);
    const shown = make("output", { ariaLabel: "Passes shown" });
    this.stepper.append(button("‹", "Previous pass", -1), button("›", "Next pass", 1), shown);
    effect(() => {
      this.stepper.hidden = !this.hasStepper.value;
      const { from = -1, to = -1 } = chosenRange.value ?? {};
      const place = to === from + 1 ? stops.value.indexOf(from) + 1 : 0;
      const all = showsLog.value ? "All of the compiler’s own passes" : "All passes";
      const count = place > 0 ? ` ${place} of ${stops.value.length}` : "";
      shown.replaceChildren(chosenPasses.value ? make("code", {}, chosenPasses.value) : all, count);
    });
  }

  private showOverlay(): void {
    const { overlayKind, canOverlay } = this.controller;
    const options = Object.entries({ "": "No overlay", ...overlayNames });
    this.overlay.append(...options.map(([value, name]) => make("option", { value }, name)));
    this.overlay.onchange = () => {
      overlayKind.value = this.overlay.value ? (this.overlay.value as OverlayKind) : undefined;
    };
    effect(() => {
      this.overlay.hidden = !this.wanted.value.overlay || !canOverlay.value;
      this.overlay.value = overlayKind.value ?? "";
    });
  }

  private showSource(): void {
    const { mounted, engine, details, selection } = this.controller;
    const code = resource((signal) => {
      const scene = this.wanted.value.source ? mounted.value?.scene : undefined;
      return scene && engine().call("sourceCode", [scene.id], signal);
    });
    effect(() => {
      const lines = code.value?.hasText ? code.value.lines : [];
      this.source.hidden = lines.length === 0;
      this.source.replaceChildren(...lines.map((line) => this.sourceLine(line)));
    });
    effect(() => {
      const current = code.value && selection.value && details.value?.sourceLine;
      for (const line of this.source.querySelectorAll("button")) {
        line.ariaPressed = String(line.value === String(current));
      }
    });
  }

  private sourceLine({ number, status, text = "" }: SourceLine): HTMLElement {
    const { mounted, engine, selection } = this.controller;
    const select = () => {
      const scene = mounted.value?.scene.id;
      if (scene === undefined) return;
      engine()
        .call("sourceLine", [scene, number])
        .then((fate) => {
          const anchor = fate?.matches[0]?.anchor;
          selection.value = anchor === undefined ? anchor : { anchor, origin: "list" };
        }, ignoreAbandoned);
    };
    return make(
      "button",
      { value: String(number), onclick: select },
      make("span", { className: "number" }, String(number)),
      make("span", { className: `sign ${status ?? ""}` }, status ? signs[status] : ""),
      make("code", {}, text),
    );
  }
}
