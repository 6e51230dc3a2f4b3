// Saving the result as a file.

import { effect, signal, untracked } from "@preact/signals";
import { labelOf } from "../../drafts/draft";
import { extensionOf } from "../../editor/tokens";
import { ignoreAbandoned, Refusal } from "../../engine/client";
import { composeFigure } from "../../graph/figure";
import { download, rasterise } from "../../sharing/files";
import { refusal } from "./actions";
import { crash, engine, isWorking, layout, overlays, range, subject, showsLog } from "./controller";
import { awaitsClang, mapOptions, onlyDrawn, tab, trial, unfolding } from "./controller";
import { editedWork } from "./persistence";
import { theme } from "./theme";

export type ExportKind = "svg" | "png" | "dot" | "html" | "ir" | "spv";

/** The exports that wait for the result. */
export const waitingExports = signal<ExportKind[]>([]);

export function requestExport(kind: ExportKind): void {
  waitingExports.value = [...new Set([...waitingExports.value, kind])];
}

effect(() => {
  const kinds = waitingExports.value;
  if (kinds.length === 0) return;
  const isWaiting = isWorking.value || trial.pending.value || overlays.pending.value;
  if (isWaiting && crash.value === undefined) return;
  // One stage of the work may end just before the next begins.
  const timer = setTimeout(() => {
    waitingExports.value = [];
    for (const kind of kinds) untracked(() => save(kind)).catch(explain);
  });
  return () => clearTimeout(timer);
});

function explain(error: unknown): void {
  if (error instanceof Refusal) refusal.value = `Nothing was exported: ${error.message}.`;
  else ignoreAbandoned(error);
}

async function save(kind: ExportKind): Promise<void> {
  const isCode = kind === "ir" || kind === "spv";
  if (awaitsClang.value) throw new Refusal("clang has not compiled this text");
  const file = await fileOf(kind);
  if (file) download(file.name, file);
  else refusal.value = `There is no ${isCode ? "IR" : "picture"} to export.`;
}

function fileOf(kind: ExportKind): Promise<File | undefined> {
  if (kind === "ir") return irFile();
  if (kind === "spv") return binaryFile();
  return kind === "html" ? reportFile() : pictureFile(kind);
}

async function reportFile(): Promise<File | undefined> {
  if (!subject.value) return undefined;
  const heading = labelOf(editedWork());
  const page = await engine().call("review", [heading, subject.value.name, subject.value.range]);
  return page === undefined ? page : new File([page], "report.html", { type: "text/html" });
}

async function irFile(): Promise<File | undefined> {
  // A log has functions, but no module.
  const { name, range: across = range.value } = subject.value ?? {};
  const isPart = showsLog.value || across?.against !== undefined;
  const text = across && (await engine().call("print", [isPart ? name : undefined, across]));
  return text === undefined
    ? text
    : new File([text], `result.${extensionOf(text, onlyDrawn.value)}`);
}

async function binaryFile(): Promise<File | undefined> {
  const bytes = range.value && (await engine().call("binary", [range.value.to]));
  return bytes && new File([Uint8Array.from(bytes)], "result.spv");
}

/** Behind a view that is no picture, it is the diff. */
async function pictureFile(kind: "svg" | "png" | "dot"): Promise<File | undefined> {
  if (!subject.value) return undefined;
  const [session, views, shown] = [engine(), layout.value ?? ["unified" as const], overlays.value];
  const name = tab.value === "calls" ? undefined : subject.value.name;
  const measured = views.length > 1 ? "unified" : views[0];
  const scene = await session.call("draw", [
    name,
    subject.value.range,
    measured,
    unfolding.folding.value,
    mapOptions.value,
  ]);
  if (!scene) return undefined;
  const fileName = `${(name ?? "calls").slice(0, 80)}.${kind}`;
  if (kind === "dot") {
    const text = await session.call("document", [scene.id, "dot", measured, theme.value]);
    return text === undefined ? text : new File([text], fileName, { type: "text/vnd.graphviz" });
  }
  const panels = [];
  for (const view of views) {
    const markup = await session.call("document", [scene.id, "svg", view, theme.value]);
    if (markup === undefined) return undefined;
    panels.push({ markup, overlay: shown?.[view] });
  }
  const figure = composeFigure(scene, panels, getComputedStyle(document.documentElement));
  const svg = new Blob([figure], { type: "image/svg+xml" });
  const blob = kind === "png" ? await rasterise(svg) : svg;
  return new File([blob], fileName, { type: blob.type });
}
