// Two texts: their editors.

import { batch, effect, signal } from "@preact/signals";
import { Editor } from "../../editor/editor";
import { swapper } from "../../editor/undo";
import { ignoreAbandoned } from "../../engine/client";
import { editCount } from "./actions";
import { chooseFunction, chooseMode, compared, details, engines, mode } from "./controller";
import { against, forgetShown, readings, selection, tab } from "./controller";
import { undo } from "./undo";

export type Side = 0 | 1;
export const sides = [0, 1] as const;
export const sideNames = ["Before", "After"] as const;

/** The names of the files that the texts came from. */
export const titles = [signal(""), signal("")] as const;
export const editors = [newEditor(0), newEditor(1)] as const;

let typingTimer: ReturnType<typeof setTimeout> | undefined;

function newEditor(side: Side): Editor {
  return new Editor("", {
    label: sideNames[side],
    hint: `Paste or drop the IR ${side === 0 ? "before" : "after"} your pass.`,
    change({ typed, replacesAll }) {
      editCount.value++;
      if (replacesAll) {
        titles[side].value = "";
        forgetShown();
      }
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

export function resetSides(texts: [string, string]): void {
  clearTimeout(typingTimer);
  typingTimer = undefined;
  for (const side of sides) {
    editors[side].reset(texts[side]);
    titles[side].value = "";
  }
}

export function replaceSide(side: Side, title: string, text: string): void {
  const swap = swapper(
    () => readSide(side),
    (other) => writeSide(side, other),
  );
  undo.compare.steps.add({ label: `opening ${title}`, swap });
  writeSide(side, { title, text });
}

export function compareExample(before: string, after: string): void {
  chooseMode("compare");
  undo.compare.steps.add({ label: "opening the example", swap: swapper(readSides, writeSides) });
  writeSides([
    { title: "", text: before },
    { title: "", text: after },
  ]);
}

export function swapSides(): void {
  const swap = () => writeSides([readSide(1), readSide(0)]);
  undo.compare.steps.add({ label: "swapping the texts", swap });
  swap();
}

interface Content {
  title: string;
  text: string;
}

function readSide(side: Side): Content {
  return { title: titles[side].value, text: editors[side].text() };
}

function writeSide(side: Side, { title, text }: Content): void {
  editors[side].replace(text);
  titles[side].value = title;
}

function readSides(): [Content, Content] {
  return [readSide(0), readSide(1)];
}

function writeSides(contents: [Content, Content]): void {
  for (const side of sides) writeSide(side, contents[side]);
}

effect(() => {
  for (const side of sides) editors[side].showReading(readings.value?.at(side));
});

effect(() => {
  const scrolls = selection.peek()?.origin;
  for (const side of sides) {
    const found = mode.value === "compare" ? details.value?.sources.at(side)?.span : undefined;
    // Beside a text that holds both versions, the other editor is empty.
    const fits = typingTimer === undefined && found && found.to <= editors[side].length;
    const span = fits ? found : undefined;
    editors[side].link(span, scrolls !== "editor" || !editors[side].hasFocus);
  }
});

function selectAt(side: Side, offset: number): void {
  if (typingTimer !== undefined || readings.pending.value || against.value) return;
  engines.compare.call("locateCompared", [side, offset]).then((place) => {
    if (!place || tab.value === "calls") return;
    batch(() => {
      chooseFunction(place.function);
      if (place.anchor) selection.value = { anchor: place.anchor, origin: "editor" };
    });
  }, ignoreAbandoned);
}
