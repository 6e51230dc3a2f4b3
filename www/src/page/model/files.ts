// Where an opened or dropped file goes.

import { ignoreAbandoned } from "../../engine/client";
import { findDumps, joinDumps } from "../../sharing/dump-folder";
import type { Dropped } from "../../sharing/dump-folder";
import { isBinary, readText, SourceError, unpacked } from "../../sharing/source";
import type { Log } from "../../sharing/work";
import { languageOfFile, openFile, readFile, refusal } from "./actions";
import { replaceSide } from "./compare";
import type { Side } from "./compare";
import { chooseMode, compared, compiled, engine, mode, mounted } from "./controller";
import { openedLogs, openLogs } from "./log";
import type { Logs } from "./log";
import { isRemarkFile, withRemarks } from "./remark-files";
import { addSourceFiles, isSourceFile } from "./source-code";

/** Enough to hold the first dump of most modules, and the banner after it. */
const sniffedBytes = 4 * 2 ** 20;

export interface Target {
  /** The text that one file replaces, of two that are compared. */
  side?: Side | undefined;
  /** One log is that of a second run. */
  isSecondRun?: boolean;
  /** They are new versions of what is open. */
  keepsPlace?: boolean;
  /** Two files are the version before and the version after. Otherwise the older is the first. */
  isInOrder?: boolean;
}

/** Two files are compared. A pass log is known by its banners, and a folder's dumps by their names. */
export async function openFiles({ files, folder }: Dropped, target: Target = {}): Promise<void> {
  refusal.value = undefined;
  try {
    const { logLimit } = await engine().call("catalog", []);
    await sortOut(
      { files: await Promise.all(files.map((file) => unpacked(file, logLimit))), folder },
      target,
    );
  } catch (error) {
    if (error instanceof SourceError) refusal.value = error.message;
    else ignoreAbandoned(error);
  }
}

async function sortOut({ files: all, folder }: Dropped, target: Target): Promise<void> {
  // Inner folders may be those of other runs.
  const outer = all.filter(({ name }) => !name.includes("/"));
  const [sources, remarks] = [outer.filter(isSourceFile), outer.filter(isRemarkFile)];
  const files = all.filter((file) => !sources.includes(file) && !remarks.includes(file));
  const [only] = sources;
  if (only && all.length === 1 && isForEditor(only)) return openTexts([only], target);
  if (sources.length > 0) await addSourceFiles(sources);
  if (!target.isInOrder) files.sort((a, b) => a.lastModified - b.lastModified);

  const logs = await logsAmong({ files, folder });
  const [open, openSecond] = openedLogs();
  if (logs) {
    const given = await withRemarks(logs, remarks);
    await openLogs(target.isSecondRun && open ? [open, given[0]] : given, target.keepsPlace);
  } else if (files.length > 0) await openTexts(files, target);
  else if (remarks[0]) {
    if (!open)
      throw new SourceError(
        `${remarks[0].name} holds remarks. Open it with the pass log of the same run.`,
      );
    await openLogs(await withRemarks([open, openSecond], remarks), true);
  } else if (sources[0] && !mounted.value?.scene.sourceFile) {
    refusal.value ??= `${sources[0].name} is source code. It is shown beside IR that has its lines, so compile it with -g and open that.`;
  }
}

/** C or C++ is compiled, unless the IR on screen was made from that file. */
function isForEditor({ name }: File): boolean {
  const hasEditor = mode.value === "passes" || mode.value === "llvm";
  const isBeside = !compiled.value.file && mounted.value?.scene.sourceFile === name;
  return hasEditor && languageOfFile(name) !== undefined && !isBeside;
}

/** Nothing if the files are IR. */
async function logsAmong({ files, folder }: Dropped): Promise<Logs | undefined> {
  const dumps = await dumpsAmong({ files, folder }).catch(() => []);
  if (dumps.length > 0)
    return [await joinDumps(engine(), folder ?? `${dumps.length} dumps`, dumps)];
  if (folder !== undefined) {
    throw new SourceError(
      `${folder} holds no dumps. opt writes them with -print-after-all -ir-dump-directory=FOLDER, and the manual has the flags of mlir-opt, rustc, gcc and wasm-opt.`,
    );
  }
  if (files.length > 2) {
    throw new SourceError(
      "Open one file, two to compare, or the dumps that a compiler wrote into a folder.",
    );
  }
  const areLogs = await Promise.all(files.map(isLog));
  const [first, second] = files.map((file): Log => ({ name: file.name, blob: file }));
  return first && areLogs.every(Boolean) ? [first, second] : undefined;
}

/** Two loose files are dumps only if they have banners too, since `1-a.ll` and `2-b.ll` may be anything. */
async function dumpsAmong({ files, folder }: Dropped): Promise<File[]> {
  const isForComparing = mode.value === "compare" && files.length === 2;
  if (folder === undefined && (files.length < 2 || isForComparing)) return [];
  const dumps = await findDumps(engine(), files);
  if (folder !== undefined || dumps.length > 2) return dumps;
  const starts = dumps.slice(0, 2).flatMap((file) => [file.slice(0, sniffedBytes), "\n"]);
  return (await engine().call("isLog", [await readText(new Blob(starts))])) ? dumps : [];
}

async function openTexts([first, second]: File[], { side }: Target): Promise<void> {
  if (!first) return;
  if (second) {
    chooseMode("compare");
    await Promise.all([openSide(0, first), openSide(1, second)]);
  } else if (mode.value === "compare") await openSide(side ?? (compared.value[0] ? 1 : 0), first);
  else {
    if (mode.value !== "llvm") chooseMode("passes");
    await openFile(first);
  }
}

function openSide(side: Side, file: File): Promise<void> {
  return readFile(file, (text) => replaceSide(side, file.name, text));
}

/** What has no banners is opened as IR or, beside a log, as a log. Either says what is wrong. */
async function isLog(file: File): Promise<boolean> {
  try {
    const start = file.slice(0, sniffedBytes);
    if (isBinary(file.name, new Uint8Array(await start.arrayBuffer()))) return false;
    // A log has two banners, and its first dump may fill all of the start.
    const sample = file.size > sniffedBytes ? new Blob([start, "\n", start]) : start;
    if (await engine().call("isLog", [await readText(sample)])) return true;
    return mode.value === "log" && !(await engine().call("isIrName", [file.name]));
  } catch {
    return false;
  }
}
