// Two texts: their editors, and what the engine makes of them.

import { batch, effect, signal } from "@preact/signals";
import { Editor } from "../../editor/editor";
import { ignoreAbandoned } from "../../engine/client";
import type { Verdict } from "../../engine/protocol";
import { chooseFunction, chooseMode, compared, mode, selection, tab } from "./input";
import { resource } from "./resource";
import { details, engine, foreignActivity, foreignSteps, functionName } from "./results";
import { functions, query } from "./results";

export type Side = 0 | 1;
export const sides = [0, 1] as const;
export const sideNames = ["Before", "After"] as const;
export const oneStep = { from: 0, to: 1 };

/** The names of the files that the texts came from. */
export const titles = [signal(""), signal("")] as const;
export const editors = [newEditor(0), newEditor(1)] as const;

let typingTimer: ReturnType<typeof setTimeout> | undefined;

function newEditor(side: Side): Editor {
  return new Editor("", {
    label: sideNames[side],
    hint: `Paste or drop the IR ${side === 0 ? "before" : "after"} your pass.`,
    change({ typed, replacesAll }) {
      if (replacesAll) titles[side].value = "";
      clearTimeout(typingTimer);
      const pause = typed ? Math.min(600, 90 + editors[side].length / 10_000) : 0;
      typingTimer = setTimeout(() => {
        typingTimer = undefined;
        compared.value = [editors[0].text(), editors[1].text()];
      }, pause);
    },
    point: (offset) => selectAt(side, offset),
  });
}

export function replaceSide(side: Side, title: string, text: string): void {
  editors[side].replace(text);
  titles[side].value = title;
}

export function compareTexts(before: string, after: string): void {
  chooseMode("compare");
  replaceSide(0, "", before);
  replaceSide(1, "", after);
}

export function swapSides(): void {
  const [before, after] = sides.map((side) => [titles[side].value, editors[side].text()] as const);
  if (!before || !after) return;
  replaceSide(0, ...after);
  replaceSide(1, ...before);
}

/** What there is to say about each text. */
export const readings = query((signal) =>
  mode.value === "compare" ? engine.call("compare", compared.value, signal) : undefined,
);

effect(() => {
  for (const side of sides) editors[side].showNotes(readings.value?.at(side)?.notes ?? []);
  if (mode.value !== "compare") return;
  const isReady = readings.value !== undefined && compared.peek().every((text) => text.trim());
  batch(() => {
    foreignSteps.value = isReady ? { count: 1 } : undefined;
    // Anchors of one pair of texts mean nothing in the next.
    selection.value = undefined;
  });
});

effect(() => {
  if (mode.value !== "compare") return;
  foreignActivity.value = readings.pending.value ? "Matching" : undefined;
});

effect(() => {
  const scrolls = selection.peek()?.origin;
  for (const side of sides) {
    const span = typingTimer === undefined ? details.value?.spans[side] : undefined;
    editors[side].link(span, scrolls !== "editor" || !editors[side].hasFocus);
  }
});

function selectAt(side: Side, offset: number): void {
  if (typingTimer !== undefined || readings.pending.value) return;
  engine.call("locateCompared", [side, offset]).then((place) => {
    if (!place || tab.value === "calls") return;
    batch(() => {
      chooseFunction(place.function);
      if (place.anchor) selection.value = { anchor: place.anchor, origin: "editor" };
    });
  }, ignoreAbandoned);
}

/** For each changed function, by its name. */
export const functionVerdicts = signal(new Map<string, Verdict>());

resource(async (signal) => {
  const list = mode.value === "compare" ? (functions.value?.list ?? []) : [];
  const waiting = new Set(
    list.filter(({ status }) => status === "changed").map(({ name }) => name),
  );
  functionVerdicts.value = new Map();
  for (;;) {
    await engine.idle();
    // The function on screen goes first.
    const name = [functionName.peek(), waiting.values().next().value].find(
      (each) => each !== undefined && waiting.delete(each),
    );
    if (name === undefined) return;
    const verdict = await engine.call("check", [name, oneStep], signal);
    if (verdict) functionVerdicts.value = new Map(functionVerdicts.peek()).set(name, verdict);
  }
});
