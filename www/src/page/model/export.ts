// Saving the result as a file.

import { computed, effect, signal, untracked } from "@preact/signals";
import { isAssembly } from "../../editor/tokens";
import { ignoreAbandoned } from "../../engine/client";
import type { Format } from "../../engine/protocol";
import { download, rasterise } from "../../sharing/files";
import { refusal } from "./actions";
import { mode, tab } from "./input";
import { isLoadingLog } from "./log";
import { rowsOutdated } from "./pipeline";
import { activity, crash, engine, range, subject, unfolding } from "./results";
import { theme } from "./theme";

export type ExportKind = "svg" | "png" | "dot" | "ir";

/** Until the engine is done, it has an earlier result, or only that of one function. */
export const isWorking = computed(
  () =>
    activity.value !== undefined ||
    rowsOutdated.value ||
    (mode.value === "log" && isLoadingLog.value),
);

/** The exports that wait for the result. */
export const waitingExports = signal<ExportKind[]>([]);

export function requestExport(kind: ExportKind): void {
  waitingExports.value = [...new Set([...waitingExports.value, kind])];
}

effect(() => {
  const kinds = waitingExports.value;
  if (kinds.length === 0 || (isWorking.value && crash.value === undefined)) return;
  // One stage of the work may end just before the next begins.
  const timer = setTimeout(() => {
    waitingExports.value = [];
    for (const kind of kinds) untracked(() => save(kind)).catch(ignoreAbandoned);
  });
  return () => clearTimeout(timer);
});

async function save(kind: ExportKind): Promise<void> {
  const file = await (kind === "ir" ? irFile() : pictureFile(kind));
  if (file) download(file.name, file);
  else refusal.value = `There is no ${kind === "ir" ? "IR" : "picture"} to export.`;
}

async function irFile(): Promise<File | undefined> {
  // A log has functions, but no module.
  const name = mode.value === "log" ? subject.value?.name : undefined;
  const text = range.value && (await engine.call("print", [name, range.value.to]));
  if (text === undefined) return undefined;
  return new File([text], isAssembly(text) ? "result.spvasm" : "result.ll");
}

async function pictureFile(kind: "svg" | "png" | "dot"): Promise<File | undefined> {
  if (!subject.value) return undefined;
  const name = tab.value === "calls" ? undefined : subject.value.name;
  const view = tab.value === "before" || tab.value === "after" ? tab.value : "unified";
  const folding = unfolding.folding.value;
  const scene = await engine.call("draw", [name, subject.value.range, view, folding]);
  const format: Format = kind === "dot" ? "dot" : "svg";
  const text = scene && (await engine.call("document", [scene.id, format, view, theme.value]));
  if (text === undefined) return undefined;
  const drawn = new Blob([text], { type: kind === "dot" ? "text/vnd.graphviz" : "image/svg+xml" });
  const blob = kind === "png" ? await rasterise(drawn) : drawn;
  return new File([blob], `${(name ?? "calls").slice(0, 80)}.${kind}`, { type: blob.type });
}
