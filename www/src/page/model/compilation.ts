// Has clang make IR of the text for our passes, or a log of its own passes.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Compiler } from "../../clang/compiler";
import { notesIn, passLog } from "../../clang/printed";
import { Abandoned, Refusal } from "../../engine/client";
import type { ClangPlan, ClangRequest, Note } from "../../engine/protocol";
import { logFrom } from "../../sharing/work";
import type { Log } from "../../sharing/work";
import { availability, discardClang, lookForClang } from "./clang";
import { chosenRange, clang, compiled, engines, isCompiling, logRows, mode } from "./controller";
import { awaitsClang, query, selection, sourceLanguage, typedReading } from "./controller";
import { arriveAt, currentLogPlace, source } from "./controller";

interface Compilation {
  plan?: ClangPlan;
  notes: Note[];
  isDone?: boolean;
  /** Why there is no result, if no note says that. */
  problem?: string | undefined;
  /** Trying again may help. */
  wasStopped?: boolean;
}

/** A longer text is more likely to be IR than the next version of the code. */
const mostGuessedLength = 100_000;

/** What clang is to take the text as, if the mode on screen needs it. */
export const clangLanguage = computed(() => {
  if (mode.value === "passes") return sourceLanguage.value;
  const { language, text = "", log } = typedReading.value ?? {};
  const isIr = language === "LLVM IR" && text.trim() !== "" && !log;
  return mode.value === "llvm"
    ? (sourceLanguage.value ?? (isIr ? language : undefined))
    : undefined;
});

/** For each pass of the log that can be disabled, its name in a pipeline. */
export const pipelineNames = signal(new Map<string, string>());

const attempts = signal(0);
const typedText = computed(() => typedReading.value?.text ?? "");
const compiler = computed(() =>
  availability.value.kind === "ready" ? availability.value.compiler : undefined,
);

effect(() => {
  if (clangLanguage.value && availability.value.kind === "unknown") void lookForClang();
});

// What was made of one text must not pass for the next, if that is of another kind.
effect(() => {
  const { ir, logs } = compiled.value;
  if (!sourceLanguage.value && ir !== undefined) compiled.value = { logs };
  else if (mode.value === "llvm" && !clangLanguage.value && logs) compiled.value = {};
});

export const compilation = query<Compilation>((signal) => {
  const [language, text, ready] = [clangLanguage.value, typedText.value, compiler.value];
  // It reads the attempts only to depend on them.
  if (!language || !ready || attempts.value < 0) return undefined;
  const { level, disabled, disabledBefore, flags } = clang.value;
  const request = {
    text,
    language,
    flags,
    disabled,
    level: mode.value === "llvm" ? level : undefined,
  };
  return compile(ready, request, disabledBefore, signal).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    return { notes: [], problem: error.message };
  });
});

// An edit seldom changes the command, so clang need not wait until the engine has read the text.
source.subscribe((edited) => {
  const [plan, text] = [compilation.value?.plan, edited?.text ?? ""];
  const isNew = text !== typedText.value && text.length <= mostGuessedLength;
  if (plan && isNew) compiler.value?.anticipate(plan, text);
  else compiler.value?.dropGuess();
});
effect(() => {
  if (!clangLanguage.value) compiler.value?.dropGuess();
});

effect(() => {
  const isPending = compilation.pending.value;
  isCompiling.value = isPending;
  awaitsClang.value =
    clangLanguage.value !== undefined && (isPending || !compilation.value?.isDone);
});

/** The picture is of an earlier text, or of none. */
export const hasFailed = computed(
  () => compilation.value !== undefined && !compilation.value.isDone,
);

export function compileAgain(): void {
  attempts.value++;
}

export function cancelCompile(): void {
  compiler.value?.cancel();
}

async function compile(
  ready: Compiler,
  request: ClangRequest,
  disabledBefore: string[] | undefined,
  signal: AbortSignal,
): Promise<Compilation> {
  const run = async (disabled: string[]) => {
    const plan = await engines.passes.call("planClang", [{ ...request, disabled }], signal);
    return { plan, result: await ready.compile(plan, request.text, signal) };
  };
  const { plan, result } = await run(request.disabled);
  if (result.kind === "unusable") await discardClang(result.reason);
  if (result.kind !== "exited") {
    return { plan, notes: [], problem: `clang stopped: ${result.reason}`, wasStopped: true };
  }
  const notes = notesIn(result.printed, plan.input, request.text);
  if (result.ir === undefined) {
    const lastWords = result.printed.trim().slice(-300) || "it wrote no IR";
    return {
      plan,
      notes,
      problem: notes[0]?.severity === "error" ? undefined : `clang failed: ${lastWords}`,
    };
  }
  const file =
    request.language === "LLVM IR" ? undefined : ([plan.input, request.text] as [string, string]);
  if (!request.level) {
    compiled.value = { ...compiled.peek(), ir: result.ir, file };
    return { plan, notes, isDone: true };
  }
  const before = disabledBefore && (await run(disabledBefore)).result;
  if (signal.aborted) throw new Abandoned();
  const earlier = before?.kind === "exited" && before.ir !== undefined ? before.printed : undefined;
  untracked(() => showLogs(result.printed, earlier, file));
  return { plan, notes, isDone: true };
}

/** The function and the steps on screen stay, though their numbers change. */
function showLogs(
  printed: string,
  earlier: string | undefined,
  file: [string, string] | undefined,
): void {
  const logOf = (text: string) => logFrom("clang", text);
  const { text, names } = passLog(printed);
  const logs: [Log, Log | undefined] = [
    logOf(text),
    earlier === undefined ? earlier : logOf(passLog(earlier).text),
  ];
  batch(() => {
    if (isWholePipeline.value) chosenRange.value = undefined;
    // The steps of a link or a draft are those of this very log.
    const place = compiled.value.logs && logRows.value && currentLogPlace();
    if (place) arriveAt(logs[0], place);
    pipelineNames.value = names;
    selection.value = undefined;
    compiled.value = { ...compiled.value, logs, file };
  });
}

export const isWholePipeline = computed(() => {
  const [range, rows] = [chosenRange.value, logRows.value];
  return !range || rows?.every(({ step }) => range.from <= step && step < range.to) === true;
});
