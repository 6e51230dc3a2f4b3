// The source code beside the picture, and the line of it that the user asked about.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { resource } from "../../controller/resource";
import { readText } from "../../sharing/source";
import { pointedLine, refusal } from "./actions";
import { compiled, details, engine, functionName, mounted, selection } from "./controller";
import { sourceChoice, sourceFiles, unfolding, viewport } from "./controller";

const extensions =
  /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|m|mm|cu|cl|rs|swift|zig|d|f|f90|glsl|hlsl|slang|vert|frag|comp|geom|tesc|tese)$/i;
/** They are kept in the draft, and go into links. */
const [mostFileBytes, mostFiles] = [16 << 20, 8];

/** What the engine knows of the source of the function on screen. */
export const sourceCode = resource(async (signal) => {
  const scene = mounted.value?.scene;
  if (!scene?.sourceFile) return undefined;
  return engine().call("sourceCode", [scene.id], signal);
});

/** Without a choice, the pane is open if it has text to show. */
export const isSourceOpen = computed(() => {
  const { sourceFile, sourceAdvice } = mounted.value?.scene ?? {};
  if (sourceFile === undefined && sourceAdvice === undefined) return false;
  // The editor has it already.
  const isTyped = sourceFile === compiled.value.file?.[0];
  return sourceChoice.value ?? (sourceCode.value?.hasText === true && !isTyped);
});

/** The line that was clicked. */
export const askedLine = signal<number>();
functionName.subscribe(() => (askedLine.value = undefined));
effect(() => {
  const isInSight = isSourceOpen.value || compiled.value.file !== undefined;
  if (selection.value || !isInSight) askedLine.value = undefined;
});
pointedLine.subscribe((pointed) => {
  if (!pointed || !compiled.value.file) return;
  selection.value = undefined;
  askedLine.value = pointed.line;
});

/** That line, or else the one that the selected instruction comes from. */
export const currentLine = computed(
  () => askedLine.value ?? (selection.value && details.value?.sourceLine),
);

/** The instructions of the line that was clicked, and the step that lost it. */
export const lineFate = resource(async (signal) => {
  const [scene, line] = [mounted.value?.scene.id, askedLine.value];
  if (scene === undefined || line === undefined) return undefined;
  const fate = await engine().call("sourceLine", [scene, line], signal);
  return fate && { ...fate, scene, line };
});

// A folded instruction is unfolded first, and the new picture leads back here.
resource(async (signal) => {
  const { scene, matches: [first] = [] } = lineFate.value ?? {};
  if (!first || scene === undefined || scene !== untracked(() => mounted.value?.scene.id)) return;
  const place = await engine().call("place", [scene, first.anchor], signal);
  if (!place || signal.aborted) return;
  if (place.folded) unfolding.peekAt(first.anchor);
  else viewport.reveal(place);
});

export function askAboutLine(line: number): void {
  selection.value = undefined;
  askedLine.value = askedLine.value === line ? undefined : line;
}

/** Opens the pane at a line. */
export function showLine(line: number): void {
  batch(() => {
    sourceChoice.value = true;
    selection.value = undefined;
    askedLine.value = line;
  });
}

export function isSourceFile({ name }: File): boolean {
  return extensions.test(name);
}

/** A file takes the place of an earlier one of its name. */
export async function addSourceFiles(files: File[]): Promise<void> {
  const large = files.find(({ size }) => size > mostFileBytes);
  if (large) {
    refusal.value = `${large.name} is larger than the limit of ${mostFileBytes >> 20} MiB for source code.`;
    return;
  }
  const read = async (file: File): Promise<[string, string]> => [file.name, await readText(file)];
  const added = await Promise.all(files.map(read));
  const others = sourceFiles.value.filter(([name]) => !files.some((file) => file.name === name));
  sourceFiles.value = [...others, ...added].slice(-mostFiles);
  sourceChoice.value = undefined;
}
