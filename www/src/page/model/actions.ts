// What the user can do to the text and the pipeline.

import { batch, signal } from "@preact/signals";
import { Editor } from "../../editor/editor";
import type { Edit } from "../../editor/editor";
import { ignoreAbandoned } from "../../engine/client";
import type { Note } from "../../engine/protocol";
import type { Example } from "../../examples";
import { readSource, SourceError } from "../../sharing/source";
import { chooseFunction, noOptions, options, rearrange, rows, selection, source } from "./input";
import { chooseMode, mode, tab } from "./input";
import { catalog, details, engine, reading } from "./results";
import { newRow } from "./rows";

/** The name of the file or example that the text came from. */
export const title = signal("");
/** Why a file could not be opened. */
export const refusal = signal<string>();
export const pipelineError = signal<Note & { text: string }>();
/** Whether the engine is reading a pipeline that will replace the rows, and any edit to them. */
export const rowsOutdated = signal(false);
/** Switches to a newer release of the site, once one is there. */
export const newRelease = signal<() => void>();
export const editorFolded = signal(false);
export const sidebarFolded = signal(false);

let typingTimer: ReturnType<typeof setTimeout> | undefined;
let pipelineRequest = new AbortController();

export const editor = new Editor("", { change: textChanged, point: selectAt });

function textChanged({ typed, replacesAll }: Edit): void {
  if (replacesAll) title.value = "";
  clearTimeout(typingTimer);
  // The longer the text takes to read, the longer the pause that is worth waiting for.
  const pause = typed ? Math.min(600, 90 + editor.length / 10_000) : 0;
  typingTimer = setTimeout(() => {
    typingTimer = undefined;
    refusal.value = undefined;
    source.value = { text: editor.text(), acceptErrors: false };
  }, pause);
}

/** Whether offsets in the editor and in the drawn module mean the same. */
function inStep(): boolean {
  const isDrawn = mode.value === "passes" && reading.value?.drawn === true;
  return typingTimer === undefined && !reading.pending.value && isDrawn;
}

function selectAt(offset: number): void {
  if (!inStep()) return;
  engine.call("locate", [offset]).then((place) => {
    if (!place || tab.value === "calls") return;
    batch(() => {
      chooseFunction(place.function);
      if (place.anchor) selection.value = { anchor: place.anchor, origin: "editor" };
    });
  }, ignoreAbandoned);
}

/** Shows a function in the picture and in the editor. */
export function goToFunction(name: string): void {
  chooseFunction(name);
  if (tab.value === "calls") tab.value = "diff";
  engine.call("definition", [name]).then((span) => {
    if (span && inStep()) editor.reveal(span);
  }, ignoreAbandoned);
}

export function linkEditor(): void {
  const span = details.value?.span;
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
  chooseMode("passes");
  replaceText(example.title, example.text);
  options.value = noOptions;
  chooseFunction(example.function);
  tab.value = example.tab ?? "diff";
  typePipeline(example.pipeline);
}

export function openFile(file: File): void {
  readFile(file, (text) => replaceText(file.name, text));
}

export function readFile(file: File, use: (text: string) => void): void {
  refusal.value = undefined;
  const limit = catalog.value?.inputLimit ?? Infinity;
  if (file.size > limit) {
    const megabytes = (bytes: number) => `${Math.ceil(bytes / 2 ** 20)} MiB`;
    refusal.value = `${file.name} has ${megabytes(file.size)}; the limit is ${megabytes(limit)}.`;
    return;
  }
  readSource(file.name, file, engine).then(use, (error: unknown) => {
    if (error instanceof SourceError) refusal.value = error.message;
    else ignoreAbandoned(error);
  });
}

export function replaceText(name: string, text: string): void {
  editor.replace(text);
  title.value = name;
}

/** Text with an error leaves the rows as they are. */
export function typePipeline(text: string, then?: () => void): void {
  pipelineRequest.abort();
  const request = (pipelineRequest = new AbortController());
  rowsOutdated.value = true;
  void engine
    .call("parsePipeline", [text], request.signal)
    .then((parsed) => {
      batch(() => {
        if (!parsed.error) rearrange(parsed.rows.map(newRow));
        then?.();
      });
      pipelineError.value = parsed.error && { ...parsed.error, text };
    }, ignoreAbandoned)
    .finally(() => {
      if (request === pipelineRequest) rowsOutdated.value = false;
    });
}

// An edit of the list replaces the text, and with it the text's error.
rows.subscribe(() => (pipelineError.value = undefined));

/** Adds a pass at the end. */
export function appendPass(name: string): void {
  engine.call("parsePipeline", [name]).then((parsed) => {
    rearrange([...(rows.value ?? []), ...parsed.rows.map(newRow)]);
  }, ignoreAbandoned);
}
