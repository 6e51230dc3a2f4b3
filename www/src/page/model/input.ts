// What the user has chosen. Everything else on the page follows from these signals.

import { batch, signal } from "@preact/signals";
import type { Log } from "../../drafts/draft";
import type { Call, OverlayKind, Range, RunOptions } from "../../engine/protocol";
import type { Row } from "./rows";

export type Tab = "diff" | "split" | "before" | "after" | "text" | "ir" | "calls" | "trace";
/** Where the versions come from: our passes, two texts, or another compiler's log. */
export type Mode = "passes" | "compare" | "log";
export type Options = Omit<RunOptions, "skip">;

export interface Selection {
  anchor: string;
  /** The other side scrolls to it, and the side that was clicked stays put. */
  origin: "picture" | "editor" | "list" | "history";
}

export const noOptions: Options = {
  skipFrom: undefined,
  skipAfter: undefined,
  stopAfter: undefined,
  functions: [],
  verifyEach: false,
  honourOptnone: false,
};

/** The views that a mode lacks. */
export const absentTabs: Record<Mode, Tab[]> = {
  passes: [],
  compare: ["trace"],
  log: ["calls", "trace"],
};

export const mode = signal<Mode>("passes");
/** The texts before and after, a moment after the last key. */
export const compared = signal<[string, string]>(["", ""]);
export const logSource = signal<Log>();
/** Goes up at once with every edit in any editor. */
export const editCount = signal(0);
/** The editor's text, a moment after the last key. */
export const source = signal<{ text: string; acceptErrors: boolean }>();
export const rows = signal<Row[]>();
export const options = signal(noOptions);
/** None means the whole pipeline. */
export const chosenRange = signal<Range>();
export const chosenFunction = signal<string>();
export const tab = signal<Tab>("diff");
export const overlayKind = signal<OverlayKind>();
/** Whether what did not change is folded. Without a choice, it is in large functions. */
export const foldChoice = signal<boolean>();
export const selection = signal<Selection>();
/** Whether the function on screen is run, and its path drawn. */
export const running = signal(false);
/** The input for the function of that name. Any other gets one that the engine picks. */
export const chosenCall = signal<Call & { function: string }>();

/** Each mode keeps its input. What was chosen within one means nothing in another. */
export function chooseMode(next: Mode): void {
  if (next === mode.value) return;
  batch(() => {
    mode.value = next;
    chosenRange.value = undefined;
    chooseFunction(undefined);
    if (absentTabs[next].includes(tab.value)) tab.value = "diff";
    if (next === "log") running.value = false;
  });
}

/** A range of the old rows would mean something else among new ones. */
export function rearrange(next: Row[]): void {
  batch(() => {
    rows.value = next;
    chosenRange.value = undefined;
  });
}

export function setOptions(changes: Partial<Options>): void {
  options.value = { ...options.value, ...changes };
}

export function chooseFunction(name: string | undefined): void {
  batch(() => {
    chosenFunction.value = name;
    selection.value = undefined;
  });
}

/** Leaves the call graph or the trace for the function's diff. */
export function openFunction(name: string | undefined): void {
  batch(() => {
    chooseFunction(name);
    tab.value = "diff";
  });
}

export function chooseRow(index: number): void {
  chosenRange.value = { from: index, to: index + 1 };
}

/** Goes to the next or previous single step. The whole pipeline lies between last and first. */
export function step(direction: 1 | -1): void {
  const count = rows.value?.length ?? 0;
  const range = chosenRange.value;
  const index = direction > 0 ? (range?.to ?? 0) : (range?.from ?? count) - 1;
  if (index < 0 || index >= count) chosenRange.value = undefined;
  else chooseRow(index);
}
