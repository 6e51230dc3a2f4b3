// What the engine makes of the user's choices: text, then run, then function, then picture.

import { batch, computed, effect, signal } from "@preact/signals";
import { Engine, Refusal } from "../../engine/client";
import type { FunctionEntry, Progress, Range, Tally } from "../../engine/protocol";
import { layouts, loadDrawing } from "../../graph/drawing";
import type { Layout } from "../../graph/drawing";
import { chosenFunction, chosenRange, options, rows, selection, source, tab } from "./input";
import { compared, logSource, mode } from "./input";
import { resource } from "./resource";
import { printRows } from "./rows";
import type { Row } from "./rows";
import { Unfolding } from "./unfolding";

/** Why the worker was lost, until a new one is started. */
export const crash = signal<string>();
export const engine = new Engine((reason) => (crash.value = reason));
const generation = signal(0);

export function restart(): void {
  batch(() => {
    crash.value = undefined;
    generation.value++;
  });
}

// The same input would only crash the next worker too, so wait until something differs.
for (const choice of [
  source,
  compared,
  logSource,
  mode,
  rows,
  options,
  chosenRange,
  chosenFunction,
  tab,
]) {
  choice.subscribe(() => {
    if (crash.value !== undefined) restart();
  });
}

/** Like `resource`, and worked out anew for each worker. */
export function query<T>(load: Parameters<typeof resource<T>>[0]) {
  return resource<T>((signal) => (generation.value >= 0 ? load(signal) : undefined));
}

export const reading = query(async (signal) => {
  if (!source.value) return;
  const { text, acceptErrors } = source.value;
  const worker = generation.value;
  return { ...(await engine.call("read", [text, acceptErrors], signal)), worker };
});

/** Differs whenever the worker holds another module, which text with an error does not give it. */
export const moduleKey = computed(() => {
  const { module, worker } = reading.value ?? {};
  return module !== undefined && worker === generation.value ? `${worker}.${module}` : undefined;
});

/** It follows the module, since passes and presets depend on its dialect. */
export const catalog = query(async (signal) => {
  const module = moduleKey.value;
  return { ...(await engine.call("catalog", [], signal)), module };
});

export const progress = signal<Progress>();

/** A run that is not over, but already answers for any one function. */
export const previewed = signal<{ ran: Row[] }>();
/** How long the rest of a module waits, so that the picture has the worker to itself. */
const headStartMilliseconds = 150;

/** The function on screen, and the module that the list of functions is of. */
let shownLast: string | undefined;
let listed: { module: string | undefined; list: FunctionEntry[] } | undefined;

const lastRun = resource(async (signal) => {
  const [ran, module] = [rows.value, moduleKey.value];
  if (!ran || !module || mode.value !== "passes") return;
  const skip = ran.flatMap((row, index) => (row.ticked ? [] : [index]));
  let hasAsked = false;
  const report = async (state: Progress) => {
    progress.value = state;
    // The first slice of a new module finds a changed function to open on.
    if (hasAsked || (state.fraction === 0 && listed?.module !== module)) return;
    hasAsked = true;
    if (!(await engine.call("preview", [], signal))) return;
    previewed.value = { ran };
    await new Promise((resolve) => setTimeout(resolve, headStartMilliseconds));
  };
  const outcome = await engine.run(printRows(ran), { ...options.value, skip }, signal, report);
  return { ...outcome, rows: outcome.rows.map((row, at) => ({ ...row, key: ran[at]?.key })), ran };
});

/** Whether `outcome` is still that of an earlier text or pipeline. */
export const isOutcomeOld = computed(() => reading.pending.value || lastRun.pending.value);

export const outcome = computed(() => (mode.value === "passes" ? lastRun.value : undefined));

effect(() => {
  if (!lastRun.pending.value || mode.value !== "passes") previewed.value = undefined;
});

/** The run that the picture is of. */
const shownRun = computed(() => previewed.value ?? outcome.value);

/** Two texts or a log, once the engine shows them; and what it is doing until then. */
export const foreignSteps = signal<{ count: number }>();
export const foreignActivity = signal<string>();
mode.subscribe(() => (foreignSteps.value = foreignActivity.value = undefined));

/** The chosen positions, within what the run on screen has. */
export const range = computed<Range | undefined>(() => {
  const last = mode.value === "passes" ? shownRun.value?.ran.length : foreignSteps.value?.count;
  if (last === undefined) return undefined;
  const { from, to } = chosenRange.value ?? { from: 0, to: last };
  return { from: Math.min(from, last), to: Math.min(to, last) };
});

export const functions = resource(async (signal) => {
  const positions = range.value;
  if (!positions) return;
  const module = mode.peek() === "passes" ? moduleKey.peek() : undefined;
  // Until the run is over, the last list is better than a new one.
  if (!previewed.peek() || !listed || listed.module !== module) {
    listed = { module, list: await engine.call("functions", [positions], signal) };
  }
  return { list: listed.list, positions };
});

/** The user's choice, or else the function on screen, or else the first one that changed. */
export const functionName = computed(() => {
  const list = functions.value?.list ?? [];
  const named = (wanted: string | undefined) => list.find(({ name }) => name === wanted);
  const changed = () => list.find(({ status }) => status === "changed");
  shownLast = (named(chosenFunction.value) ?? named(shownLast) ?? changed() ?? list[0])?.name;
  return shownLast;
});

/** What every view of one function is of. It changes once for each change of the input. */
export const subject = computed(() => {
  const [name, positions] = [functionName.value, functions.value?.positions];
  return name !== undefined && positions ? { name, range: positions } : undefined;
});

const tabLayouts: Partial<Record<string, Layout>> = { ...layouts, calls: layouts.diff };
export const layout = computed(() => tabLayouts[tab.value]);

/** The same for a preview and for the run that follows it, so that open folds stay open. */
const topic = computed(() =>
  JSON.stringify([subject.value, moduleKey.peek(), shownRun.peek()?.ran]),
);
export const unfolding = new Unfolding(topic);

/** The limit that keeps the subject from being drawn. */
export const drawingLimit = signal<string>();

export const drawing = resource((signal) => {
  if (!subject.value || !layout.value) return undefined;
  const name = tab.value === "calls" ? undefined : subject.value.name;
  const folding = unfolding.folding.value;
  drawingLimit.value = undefined;
  const loading = loadDrawing(engine, name, subject.value.range, layout.value, folding, signal);
  return loading.catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    drawingLimit.value = error.message;
    return undefined;
  });
});

export const details = resource((signal) => {
  const [anchor, scene] = [selection.value?.anchor, drawing.value?.scene];
  return anchor && scene ? engine.call("inspect", [scene.id, anchor], signal) : undefined;
});

/** What each row, and under "whole" all of them, did to the function on screen. */
export const lastTallies = resource(async (signal) => {
  const [name, ran, module] = [functionName.value, shownRun.value?.ran, moduleKey.peek()];
  if (name === undefined || !ran) return;
  // Each count takes a diff, and the picture matters more.
  const found = new Map<number | "whole", Tally | undefined>();
  const count = async (from: number, to: number) => {
    await engine.idle();
    return engine.call("tally", [name, { from, to }], signal);
  };
  for (const [from, { key }] of ran.entries()) {
    found.set(key, await count(from, from + 1));
  }
  found.set("whole", await count(0, ran.length));
  return { name, module, found };
});

/** Old counts may stand while a pass is toggled, but never beside another function. */
export const tallies = computed(() => {
  const { name, module, found } = lastTallies.value ?? {};
  return name === functionName.value && module === moduleKey.value ? found : undefined;
});

/** What the engine is doing that the picture waits for. */
export const activity = computed(() => {
  if (crash.value !== undefined) return undefined;
  if (!catalog.value) return "Loading the engine";
  if (foreignActivity.value) return foreignActivity.value;
  if (mode.value === "passes" && reading.pending.value) return "Reading";
  if (mode.value === "passes" && (lastRun.pending.value || !rows.value)) return "Running passes";
  return functions.pending.value || drawing.pending.value ? "Drawing" : undefined;
});

// Anchors of one module mean nothing in the next.
effect(() => {
  if (moduleKey.value) selection.value = undefined;
});
