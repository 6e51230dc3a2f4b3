// Gives each mode's input to its session, and lists the functions of the mode on screen.

import { computed, effect, signal, untracked } from "@preact/signals-core";
import type {
  Arguments,
  Catalog,
  FunctionEntry,
  Progress,
  Range,
  Reading,
} from "../engine/protocol";
import type { Choices, Mode } from "./choices";
import { createLogs } from "./logs";
import { resource } from "./resource";
import { printRows } from "./rows";
import type { Row } from "./rows";
import type { Sessions } from "./sessions";

interface Functions {
  list: FunctionEntry[];
  positions: Range;
  mode: Mode;
}

export type Timelines = ReturnType<typeof createTimelines>;

export function createTimelines(choices: Choices, sessions: Sessions) {
  const { mode, visitedModes, source, rows, options, compared, chosenRange } = choices;
  const { engines, allEngines, engine, generation, query } = sessions;
  const wantsRun = computed(() => visitedModes.value.includes("passes"));
  const wantsComparison = computed(() => visitedModes.value.includes("compare"));

  const compiledFile = computed(() => choices.compiled.value.file);
  const compiledIr = computed(() => choices.compiled.value.ir);

  function settings(compiled: [string, string] | undefined): Arguments<"configure"> {
    const { noise, dataflow, sourceFiles } = choices;
    return [noise.value, dataflow.value, [...(compiled ? [compiled] : []), ...sourceFiles.value]];
  }

  /** A new object once the sessions know how to show and compare code. */
  const configuration = query(async (signal) => {
    const given = settings(compiledFile.peek());
    await Promise.all(allEngines.map((each) => each.call("configure", given, signal)));
    return {};
  });
  // New code comes with this file, so there is no need to draw the old code again for it.
  query((signal) => {
    const file = compiledFile.value;
    const given = untracked(() => settings(file));
    return (
      file &&
      Promise.all(
        [engines.passes, engines.log].map((each) => each.call("configure", given, signal)),
      )
    );
  });

  /** Of the text in the editor. */
  const typedReading = query(async (signal) => {
    if (!source.value) return;
    const { text, acceptErrors } = source.value;
    const worker = generation.value;
    return { ...(await engines.passes.call("read", [text, acceptErrors], signal)), worker, text };
  });
  /** That of the text, if it is source code. The user's choice holds for any text that is no IR. */
  const sourceLanguage = computed(() => {
    const { sourceLanguage: told, errors = 0, onlyDrawn } = typedReading.value ?? {};
    const isOpen = told !== undefined || (errors > 0 && !onlyDrawn);
    return isOpen ? (choices.clang.value.language ?? told) : undefined;
  });
  const isSourceCode = computed(() => sourceLanguage.value !== undefined);
  const compiledReading = query<Reading & { worker: number; ir: string }>((signal, previous) => {
    const [ir, worker] = [isSourceCode.value ? compiledIr.value : undefined, generation.value];
    if (ir === undefined) return undefined;
    // It must not overtake a newer text, which may be IR.
    if (typedReading.pending.value) return previous;
    const isHeld =
      previous?.worker === worker && previous.module >= (typedReading.value?.module ?? 0);
    if (isHeld && previous.ir === ir) return previous;
    // Its places are not those of the editor.
    const withoutNotes = (read: Reading) => ({ ...read, notes: [], worker, ir });
    return engines.passes.call("read", [ir, true], signal).then(withoutNotes);
  });
  /** Of the IR that our passes run on. */
  const reading = {
    get value() {
      return (isSourceCode.value ? compiledReading.value : undefined) ?? typedReading.value;
    },
    pending: computed(() => typedReading.pending.value || compiledReading.pending.value),
  };

  /** Differs whenever the session holds another module, which text with an error does not give it. */
  const moduleKey = computed(() => {
    if (isSourceCode.value && !compiledReading.value) return undefined;
    const { module, worker } = reading.value ?? {};
    return module !== undefined && worker === generation.value ? `${worker}.${module}` : undefined;
  });

  /** It follows the module, since passes and presets depend on its dialect. */
  const catalog = query<Catalog & { module: string | undefined }>(async (signal, previous) => {
    const module = moduleKey.value;
    // It would stand between each compile and its picture.
    if (previous && previous.dialect === compiledReading.value?.language)
      return { ...previous, module };
    return { ...(await engines.passes.call("catalog", [], signal)), module };
  });

  /** The text holds @src and @tgt, or is of a language without passes, and is shown in place of a run. */
  const skipsPasses = computed(() => {
    const { pair, onlyDrawn } = reading.value ?? {};
    return onlyDrawn !== undefined || (pair === true && !choices.runsOnPair.value);
  });
  const hasNoRun = computed(() => mode.value === "passes" && skipsPasses.value);
  /** There is one version only, and so no diff. */
  const isLoneText = computed(() => hasNoRun.value && reading.value?.pair === false);
  const unrun = resource((signal) =>
    skipsPasses.value && moduleKey.value
      ? engines.passes.call("showWithoutRun", [], signal).then(() => ({}))
      : undefined,
  );

  const progress = signal<Progress>();
  /** A run that is not over, but already answers for any one function. */
  const previewed = signal<{ ran: Row[] }>();
  /** The functions of the last run, and the module that they are of. */
  let listed: { module: string | undefined; list: FunctionEntry[] } | undefined;

  const lastRun = resource(async (signal) => {
    const [ran, module] = [rows.value, moduleKey.value];
    if (!ran || !module || !wantsRun.value || skipsPasses.value) return;
    const skip = ran.flatMap((row, index) => (row.ticked ? [] : [index]));
    // A preview has one function of one run.
    let hasAsked = (choices.chosenAgainst.peek() ?? choices.secondPasses.peek()) !== undefined;
    const report = async (state: Progress) => {
      progress.value = state;
      // The first slice of a new module finds a changed function to open on.
      if (hasAsked || (state.fraction === 0 && listed?.module !== module)) return;
      hasAsked = true;
      if (!(await engines.passes.call("preview", [], signal))) return;
      previewed.value = { ran };
      // The rest of the module waits, so that the picture has the worker to itself.
      await engines.passes.idle();
    };
    const settings = { ...options.value, skip };
    const outcome = await engines.passes.run(printRows(ran), settings, signal, report);
    const keyed = outcome.rows.map((row, at) => ({ ...row, key: ran[at]?.key }));
    return { ...outcome, rows: keyed, ran };
  });

  effect(() => {
    if (!lastRun.pending.value) previewed.value = undefined;
  });

  const outcome = computed(() => (mode.value === "passes" ? lastRun.value : undefined));
  /** Whether `outcome` is still that of an earlier text or pipeline. */
  const isOutcomeOld = computed(() => reading.pending.value || lastRun.pending.value);
  /** The run that the picture is of. */
  const shownRun = computed(() =>
    mode.value === "passes" ? (previewed.value ?? lastRun.value) : undefined,
  );

  /** What there is to say about each of the compared texts. */
  const readings = query((signal) =>
    wantsComparison.value ? engines.compare.call("compare", compared.value, signal) : undefined,
  );

  const logs = createLogs(choices, sessions);
  const { logSummary, isRenewing } = logs;

  /** A new object whenever the session of the mode on screen has something new to show. */
  const timeline = computed<{ steps: number } | undefined>(() => {
    if (!configuration.value) return undefined;
    switch (mode.value) {
      case "passes":
        if (skipsPasses.value) return unrun.value && { steps: 1 };
        return shownRun.value && { steps: shownRun.value.ran.length };
      case "compare": {
        const hasBoth =
          readings.value?.[0]?.pair === true || compared.peek().every((text) => text.trim());
        return readings.value && hasBoth ? { steps: 1 } : undefined;
      }
      case "llvm":
      case "log": {
        const summary = logSummary.pending.value ? undefined : logSummary.value;
        return summary && !summary.problem ? { steps: summary.steps } : undefined;
      }
    }
  });

  /** That of the texts on screen, if we have no passes and no verdicts for it. */
  const textLanguage = computed(() => {
    if (choices.showsLog.value) return undefined;
    const all = mode.value === "passes" ? [reading.value] : (readings.value ?? []);
    return all.findLast((each) => each?.onlyDrawn)?.onlyDrawn;
  });
  /** The call graph needs whole modules, which a log does not give either. */
  const hasModules = computed(() => !choices.showsLog.value && !textLanguage.value);

  /** The chosen positions, within what the timeline has. */
  const range = computed<Range | undefined>(() => {
    if (!timeline.value) return undefined;
    const { steps } = timeline.value;
    const { from, to } = (hasNoRun.value ? undefined : chosenRange.value) ?? {
      from: 0,
      to: steps,
    };
    return { from: Math.min(from, steps), to: Math.min(to, steps) };
  });

  const lastFunctions = resource<Functions>(async (signal, previous) => {
    const [positions, of] = [range.value, mode.value];
    if (!positions) return isRenewing.value ? previous : undefined;
    const list = () => engine().call("functions", [positions], signal);
    if (of !== "passes") return { list: await list(), positions, mode: of };
    const module = moduleKey.peek();
    // A run that is not over lacks some statuses, so the last list stays until it is.
    if (!previewed.peek() || !listed || listed.module !== module) {
      listed = { module, list: await list() };
    }
    return { list: listed.list, positions, mode: of };
  });
  const functions = computed(() =>
    lastFunctions.value?.mode === mode.value ? lastFunctions.value : undefined,
  );

  /** What the engine is doing that the list of functions waits for. */
  const preparation = computed(() => {
    if (!catalog.value) return "Loading the engine";
    if (choices.isCompiling.value) return "Compiling";
    if (mode.value === "compare" && readings.pending.value) return "Matching";
    if (mode.value === "passes" && (reading.pending.value || unrun.pending.value)) return "Reading";
    if (mode.value === "passes" && (lastRun.pending.value || !rows.value)) return "Running passes";
    return lastFunctions.pending.value || configuration.pending.value ? "Drawing" : undefined;
  });

  return {
    configuration,
    reading,
    typedReading,
    sourceLanguage,
    moduleKey,
    hasNoRun,
    isLoneText,
    textLanguage,
    catalog,
    progress,
    outcome,
    isOutcomeOld,
    shownRun,
    readings,
    ...logs,
    timeline,
    hasModules,
    range,
    functions,
    preparation,
  };
}
