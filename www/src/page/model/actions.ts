// What the user can do to the text.

import { batch, signal } from "@preact/signals";
import { noOptions } from "../../controller/choices";
import { Editor } from "../../editor/editor";
import type { Edit } from "../../editor/editor";
import { swapper } from "../../editor/undo";
import { ignoreAbandoned } from "../../engine/client";
import type { Note } from "../../engine/protocol";
import { llvmPipeline } from "../../examples";
import type { Example } from "../../examples";
import { readSource, SourceError } from "../../sharing/source";
import { completeState } from "../../sharing/state";
import {
  clang,
  catalog,
  chooseFunction,
  chooseMode,
  chosenFunction,
  details,
  engine,
  sourceLanguage,
} from "./controller";
import { engines, mode, options, reading, selection, source, switchFunction } from "./controller";
import { against, forgetShown, runsOnPair, secondPasses, hasNoRun, tab, title } from "./controller";
import { chooseLanguage, forgetRunBefore, returnToEditor } from "./llvm";
import { readPipeline, writePipeline } from "./pipeline";
import { undo } from "./undo";

/** Goes up at once with every edit in any editor. */
export const editCount = signal(0);
/** Why a file could not be opened. */
export const refusal = signal<string>();
/** Switches to a newer release of the site, once one is there. */
export const newRelease = signal<() => void>();
export const editorFolded = signal(false);
export const sidebarFolded = signal(false);

let typingTimer: ReturnType<typeof setTimeout> | undefined;
/** The editor has a text that the engine has not been offered. */
let isEdited = false;

export const editor = new Editor("", { change: textChanged, point: selectAt });

function textChanged({ typed, replacesAll }: Edit): void {
  editCount.value++;
  if (replacesAll) {
    title.value = "";
    chooseLanguage(undefined);
    forgetShown();
  }
  clearTimeout(typingTimer);
  isEdited = true;
  // The longer the text takes to read, the longer the pause that is worth waiting for.
  if (typed) typingTimer = setTimeout(offerText, Math.min(600, 90 + editor.length / 10_000));
  // The engine then reads a paste while the editor is still being painted.
  else queueMicrotask(offerText);
}

function offerText(): void {
  if (!isEdited) return;
  isEdited = false;
  refusal.value = undefined;
  forgetRunBefore();
  source.value = { text: editor.text(), acceptErrors: false };
}

/** Whether offsets in the editor and in the drawn module mean the same. */
function inStep(): boolean {
  const isDrawn = mode.value === "passes" && reading.value?.drawn === true && !against.value;
  return !isEdited && !reading.pending.value && isDrawn && !sourceLanguage.value;
}

/** The line of source code at which the user has put the cursor. */
export const pointedLine = signal<{ line: number }>();

function selectAt(offset: number): void {
  if (sourceLanguage.value) pointedLine.value = { line: editor.lineAt(offset) };
  if (!inStep()) return;
  const located = hasNoRun.value
    ? engines.passes.call("locateCompared", [0, offset])
    : engines.passes.call("locate", [offset]);
  located.then((place) => {
    if (!place || tab.value === "calls") return;
    batch(() => {
      chooseFunction(place.function);
      if (place.anchor) selection.value = { anchor: place.anchor, origin: "editor" };
    });
  }, ignoreAbandoned);
}

/** Shows a function in the picture and in the editor. */
export function goToFunction(name: string): void {
  switchFunction(name);
  engines.passes.call("definition", [name]).then((span) => {
    if (span && inStep()) editor.reveal(span);
  }, ignoreAbandoned);
}

export function linkEditor(): void {
  if (sourceLanguage.value) {
    const line = selection.value && details.value?.sourceLine;
    editor.link(line === undefined ? line : editor.spanOfLine(line), true);
    return;
  }
  const [before, after] = details.value?.sources ?? [];
  // Where one text holds both versions, a line that is in both is shown in the one after.
  const span = (hasNoRun.value ? after?.span : undefined) ?? before?.span;
  editor.link(inStep() ? span : undefined, selection.peek()?.origin !== "editor");
}

export function drawDespiteErrors(): void {
  source.value = { text: editor.text(), acceptErrors: true };
}

export function goToNote(note: Note): void {
  batch(() => {
    editorFolded.value = false;
    sidebarFolded.value = false;
  });
  requestAnimationFrame(() => editor.goTo(note.span));
}

export function openExample(example: Example): void {
  returnToEditor();
  replaceInput("opening the example", example.text, swapper(currentSetting, applySetting));
  const passes = example.pipeline === llvmPipeline ? "default" : example.pipeline;
  applySetting({
    mode: example.pipeline === llvmPipeline ? "llvm" : "passes",
    title: example.title,
    pipeline: { passes, unticked: [], range: undefined },
    clang: completeState({}).clang,
    secondPasses: undefined,
    runsOnPair: false,
    options: noOptions,
    function: example.function,
    tab: example.tab ?? "diff",
  });
}

/** All that an example brings beside its text. */
function currentSetting() {
  return {
    mode: mode.value,
    title: title.value,
    pipeline: readPipeline(),
    clang: clang.value,
    secondPasses: secondPasses.value,
    runsOnPair: runsOnPair.value,
    options: options.value,
    function: chosenFunction.value,
    tab: tab.value,
  };
}

function applySetting(setting: ReturnType<typeof currentSetting>): void {
  batch(() => {
    chooseMode(setting.mode);
    title.value = setting.title;
    secondPasses.value = setting.secondPasses;
    runsOnPair.value = setting.runsOnPair;
    options.value = setting.options;
    clang.value = setting.clang;
    chooseFunction(setting.function);
    tab.value = setting.tab;
    writePipeline(setting.pipeline);
  });
}

export function openFile(file: File): Promise<void> {
  return readFile(file, (text) => {
    const read = () => ({ name: title.value, language: clang.value.language });
    const write = ({ name, language }: ReturnType<typeof read>) => {
      title.value = name;
      chooseLanguage(language);
    };
    replaceInput(`opening ${file.name}`, text, swapper(read, write));
    write({ name: file.name, language: languageOfFile(file.name) });
  });
}

export function languageOfFile(name: string): "C" | "C++" | undefined {
  if (name.endsWith(".c")) return "C";
  return /\.(cc|cpp|cxx)$/i.test(name) ? "C++" : undefined;
}

/** The editor's undo and the page's both bring back the old text, and call `swapRest` with it. */
function replaceInput(label: string, text: string, swapRest: () => void): void {
  const undoneInEditor = () => {
    undo.passes.steps.forget(step);
    swapRest();
  };
  const swapText = swapper(
    () => editor.text(),
    (other) => editor.replace(other, undoneInEditor),
  );
  const step = {
    label,
    swap() {
      swapText();
      swapRest();
    },
  };
  undo.passes.steps.add(step);
  editor.replace(text, undoneInEditor);
}

export async function readFile(file: File, use: (text: string) => void): Promise<void> {
  refusal.value = undefined;
  const limit = catalog.value?.inputLimit ?? Infinity;
  if (file.size > limit) {
    const megabytes = (bytes: number) => `${Math.ceil(bytes / 2 ** 20)} MiB`;
    refusal.value = `${file.name} has ${megabytes(file.size)}; the limit is ${megabytes(limit)}.`;
    return;
  }
  await readSource(file.name, file, engine()).then(use, (error: unknown) => {
    if (error instanceof SourceError) refusal.value = error.message;
    else ignoreAbandoned(error);
  });
}

/** Nothing of the text before is left to undo. */
export function resetEditor(text: string): void {
  isEdited = false;
  editor.reset(text);
}
