// The files that `npx passlens FILE...` serves: opens them, and again whenever they change.

import { signal } from "@preact/signals";
import type { Manifest } from "../../../api/manifest";
import { editCount } from "./actions";
import { chooseMode, chosenFunction, functionName, logSource, mode } from "./controller";
import { openFiles } from "./files";
import { keeper } from "./persistence";

/** The server has gone, so what is on screen may be out of date. */
export const isServerLost = signal(false);

/** The versions that this tab has opened last, so that a reload keeps its place and its edits. */
let opened: string | undefined;
/** The count of edits just after that. */
let editsThen: number | undefined;

export function followServedFiles(): void {
  const key = new URLSearchParams(location.search).get("files");
  if (key === null) return;
  const folder = `/files/${encodeURIComponent(key)}`;
  const isKept = mode.value !== "log" || logSource.value !== undefined;
  opened = isKept ? remembered(folder) : undefined;
  let [latest, turn] = ["", Promise.resolve()];
  const changes = new EventSource(`${folder}/changes`);
  changes.onerror = () => (isServerLost.value = true);
  changes.onmessage = ({ data }: MessageEvent<string>) => {
    isServerLost.value = false;
    latest = data;
    // A file that is being written again cannot be fetched, and another message follows.
    turn = turn.then(() => open(folder, latest)).catch(() => undefined);
  };
}

async function open(address: string, versions: string): Promise<void> {
  if (versions === opened) return;
  const { folder, files: listed } = JSON.parse(versions) as Manifest;
  const files = [];
  for (const [index, { name }] of listed.entries()) {
    const response = await fetch(`${address}/${index}`);
    if (!response.ok) return;
    files.push(new File([await response.blob()], name));
  }
  // What the user has typed, or had before, stays as a draft.
  if (editCount.value !== editsThen) keeper.setAside(() => undefined);
  const keepsPlace = opened !== undefined;
  if (keepsPlace) chosenFunction.value = functionName.value;
  // One file is no side of an earlier comparison.
  if (mode.value === "compare" && files.length === 1) chooseMode("passes");
  await openFiles({ files, folder }, { keepsPlace, isInOrder: true });
  [opened, editsThen] = [versions, editCount.value];
  remembered(address, versions);
}

/** Without storage, a reload opens the files anew. */
function remembered(address: string, versions?: string): string | undefined {
  try {
    if (versions !== undefined) sessionStorage.setItem(`passlens${address}`, versions);
    return sessionStorage.getItem(`passlens${address}`) ?? undefined;
  } catch {
    return undefined;
  }
}
