// The function on screen, and its drawing.

import { batch, computed, effect, signal } from "@preact/signals-core";
import { ignoreRefusal, Refusal } from "../engine/client";
import type { MapOptions, Range } from "../engine/protocol";
import { layouts, loadDrawing } from "../graph/drawing";
import type { Layout } from "../graph/drawing";
import { shareOf } from "../graph/framing";
import type { Size } from "../graph/framing";
import type { Choices, Mode, Tab } from "./choices";
import { resource } from "./resource";
import type { Runs } from "./runs";
import type { Sessions } from "./sessions";
import type { Timelines } from "./timelines";
import { Unfolding } from "./unfolding";

const tabLayouts: Partial<Record<Tab, Layout>> = { ...layouts, calls: layouts.diff };

const pastAnyEnd = 2 ** 30;
const roomStep = 40;

export type Subject = ReturnType<typeof createSubject>;

export function createSubject(
  choices: Choices,
  { engine, crash }: Sessions,
  timelines: Timelines,
  { partings, isComparingRuns }: Runs,
) {
  const { mode, chosenFunction, chosenRange, tab, foldChoice, selection } = choices;
  const { functions, hasModules, moduleKey, shownRun, preparation } = timelines;
  const shownLast = new Map<Mode, string>();

  const firstParted = computed(
    () => partings.value?.find(({ names }) => names.every(Boolean))?.names[0],
  );

  /** The user's choice, or else the function on screen, or else the engine's first to show. */
  const picked = resource<{ name: string; range: Range; isChosen: boolean }>((signal) => {
    const [listing, wanted] = [functions.value, chosenFunction.value ?? firstParted.value];
    const first = listing?.list[0];
    if (!listing || !first) return undefined;
    const range = listing.positions;
    const listed = (name?: string) => listing.list.find((entry) => entry.name === name)?.name;
    const [exact, last] = [listed(wanted), listed(shownLast.get(listing.mode))];
    if (exact !== undefined) return { name: exact, range, isChosen: true };
    if (wanted === undefined && last !== undefined) return { name: last, range, isChosen: false };

    const choose = (name?: string) =>
      engine().call("choose", [name, range], signal).catch(ignoreRefusal);
    return (async () => {
      const [called, other] = await Promise.all([
        wanted === undefined ? undefined : choose(wanted),
        last ?? choose(),
      ]);
      const name = called ?? other ?? first.name;
      return { name, range, isChosen: called !== undefined };
    })();
  });

  const functionName = computed(() => picked.value?.name);
  effect(() => {
    if (picked.value) shownLast.set(mode.peek(), picked.value.name);
  });
  /** No function is called what the user chose, so another is on screen. */
  const isChoiceMissing = computed(
    () => chosenFunction.value !== undefined && picked.value?.isChosen === false,
  );
  /** The entry of what stands outside the functions, if any step changes that. */
  const outside = computed(() => functions.value?.list.find(({ isFunction }) => !isFunction));
  const isOutsideShown = computed(
    () => outside.value !== undefined && outside.value.name === functionName.value,
  );

  /** How the function on screen fares in two runs. */
  const parting = computed(() =>
    partings.value?.find(({ names }) => names[0] === functionName.value),
  );

  /** Of two runs both are shown, unless steps of the first are chosen. */
  const positions = computed<Range | undefined>(() => {
    const [range, other] = [picked.value?.range, choices.chosenAgainst.value];
    if (!range) return undefined;
    const isListed = functions.value?.list.some(({ name }) => name === other);
    if (other !== undefined && isListed)
      return { ...range, against: { function: other, second: false, earlier: false } };
    const partner = parting.value?.names[1];
    if (!parting.value || partner === undefined || chosenRange.value) return range;
    // What a toggle was worth shows at the ends of both runs.
    const earlier = mode.value === "llvm";
    const [from, to] = earlier
      ? [pastAnyEnd, pastAnyEnd]
      : (choices.chosenPositions.value ?? parting.value.positions);
    return { from, to, against: { function: partner, second: true, earlier } };
  });
  /** What stands in the place of the function's next version. */
  const against = computed(() => positions.value?.against);
  /** What every view of one function is of. It changes once for each change of the input. */
  const subject = computed(() => {
    const [name, range] = [functionName.value, positions.value];
    return name !== undefined && range ? { name, range } : undefined;
  });

  /** The views that make no sense for the input on screen. */
  const absentTabs = computed<Tab[]>(() => {
    if (against.value) return ["calls", "trace"];
    if (timelines.isLoneText.value) return ["split", "before", "after", "text", "calls", "trace"];
    if (mode.value === "passes" && !timelines.hasNoRun.value) return [];
    return hasModules.value ? ["trace"] : ["calls", "trace"];
  });
  effect(() => {
    if (absentTabs.value.includes(tab.value)) tab.value = "diff";
  });
  const layout = computed(() => tabLayouts[tab.value]);

  /** The same for a preview and for the run that follows it, so that open folds stay open. */
  const topic = computed(() =>
    JSON.stringify([subject.value, mode.peek(), moduleKey.peek(), shownRun.peek()?.ran]),
  );
  // A lone text is there to be read, though nothing in it has changed.
  const folds = computed(
    () => foldChoice.value ?? (timelines.isLoneText.value ? false : undefined),
  );
  // In a log, the anchor of a selection means something else in the next picture.
  const unfolding = new Unfolding(topic, folds, () =>
    choices.showsLog.peek() ? undefined : selection.peek()?.anchor,
  );

  /** Of the viewport, in coarse steps, so that a small change of it draws no map again. */
  const [roomWidth, roomHeight] = [signal(1000), signal(700)];
  const mapOptions = computed<MapOptions | undefined>(() => {
    if (!choices.mapChoice.value) return undefined;
    const room = { width: roomWidth.value, height: roomHeight.value };
    return { ...shareOf(room, layout.value?.length ?? 1), foldedLoops: unfolding.loops.value };
  });

  function setRoom({ width, height }: Size): void {
    const coarse = (length: number) => Math.max(1, Math.round(length / roomStep)) * roomStep;
    batch(() => {
      roomWidth.value = coarse(width);
      roomHeight.value = coarse(height);
    });
  }

  /** The limit that keeps the subject from being drawn. */
  const drawingLimit = signal<string>();

  const drawing = resource((signal) => {
    if (!subject.value || !layout.value) return undefined;
    const { range } = subject.value;
    const name = tab.value === "calls" ? undefined : subject.value.name;
    const about = topic.peek() + tab.value;
    drawingLimit.value = undefined;
    const [folding, map] = [unfolding.folding.value, mapOptions.value];
    return loadDrawing(engine(), name, range, layout.value, folding, map, signal).then(
      // Two drawings are `about` the same if only their folds differ, or one is the map of the other.
      (found) => found && { ...found, range, about },
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        drawingLimit.value = error.message;
        return undefined;
      },
    );
  });

  /** Why there is a subject but no drawing of it. */
  const whyNotDrawn = computed(() => {
    if (!subject.value || !layout.value || drawing.value || drawing.pending.value) return undefined;
    if (drawingLimit.value) return `Not drawn: ${drawingLimit.value}.`;
    const steps = mode.value === "log" ? "log" : "pipeline";
    return `The function does not exist at this point of the ${steps}.`;
  });

  /** What the engine is doing that the picture waits for. */
  const activity = computed(() => {
    if (crash.value !== undefined) return undefined;
    const isDrawing = picked.pending.value || drawing.pending.value;
    if (isComparingRuns.value) return preparation.value ?? "Comparing the runs";
    return preparation.value ?? (isDrawing ? "Drawing" : undefined);
  });

  /** What the diff on screen leaves out, or a log leaves open. */
  const caveats = resource((signal) => {
    if (!subject.value) return undefined;
    return engine().call("caveats", [subject.value.name, subject.value.range], signal);
  });

  return {
    caveats,
    /** For new input, which opens on its own default function. */
    forgetShown: () => void shownLast.delete(mode.peek()),
    functionName,
    isChoiceMissing,
    outside,
    isOutsideShown,
    subject,
    parting,
    against,
    absentTabs,
    layout,
    unfolding,
    mapOptions,
    setRoom,
    drawing,
    whyNotDrawn,
    activity,
  };
}
