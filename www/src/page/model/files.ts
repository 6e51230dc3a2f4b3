// Where an opened or dropped file goes.

import { findDumps, joinDumps } from "../../sharing/dump-folder";
import type { Dropped } from "../../sharing/dump-folder";
import { isBinary, readText } from "../../sharing/source";
import { openFile, readFile, refusal } from "./actions";
import { replaceSide } from "./compare";
import type { Side } from "./compare";
import { chooseMode, compared, engine, mode, mounted } from "./controller";
import { openLog } from "./log";
import { addSourceFiles, isSourceFile } from "./source-code";

/** Enough to hold the first dump of a large module, and the banner after it. */
const sniffedBytes = 4 * 2 ** 20;

/** Two files are compared. A pass log is known by its banners, and a folder's dumps by their names. */
export async function openFiles({ files: all, folder }: Dropped, side?: Side): Promise<void> {
  const [sources, files] = [all.filter(isSourceFile), all.filter((file) => !isSourceFile(file))];
  const [first, second] = files;
  refusal.value = undefined;
  if (sources.length > 0) await addSourceFiles(sources);
  if (sources[0] && !first && !mounted.value?.scene.sourceFile) {
    refusal.value ??= `${sources[0].name} is source code. It is shown beside IR that has its lines, so compile it with -g and open that.`;
  }
  const dumps = await dumpsAmong({ files, folder }).catch(() => []);
  if (dumps.length > 0) {
    openLog(await joinDumps(engine(), folder ?? `${dumps.length} dumps`, dumps));
  } else if (folder !== undefined) {
    refusal.value = `${folder} holds no dumps. opt writes them with -print-after-all -ir-dump-directory=FOLDER.`;
  } else if (files.length > 2) {
    refusal.value = "Open one file, two to compare, or the dumps that -ir-dump-directory wrote.";
  } else if (first && second) compareFiles(first, second);
  else if (first) await openOne(first, side);
}

/** Loose files are dumps only if they have banners too, since `1-a.ll` and `2-b.ll` may be anything. */
async function dumpsAmong({ files, folder }: Dropped): Promise<File[]> {
  const isForComparing = mode.value === "compare" && files.length === 2;
  if (folder === undefined && (files.length < 2 || isForComparing)) return [];
  const dumps = await findDumps(engine(), files);
  if (folder !== undefined) return dumps;
  const starts = dumps.slice(0, 2).flatMap((file) => [file.slice(0, sniffedBytes), "\n"]);
  return (await engine().call("isLog", [await readText(new Blob(starts))])) ? dumps : [];
}

export function openAsIr(file: File): void {
  chooseMode("passes");
  openFile(file);
}

async function openOne(file: File, side: Side | undefined): Promise<void> {
  const isCompared = mode.value === "compare";
  if (await isLog(file)) openLog({ name: file.name, blob: file });
  else if (isCompared) openSide(side ?? (compared.value[0] ? 1 : 0), file);
  else openAsIr(file);
}

/** The older one is the version before. */
function compareFiles(first: File, second: File): void {
  chooseMode("compare");
  const isSwapped = second.lastModified < first.lastModified;
  openSide(0, isSwapped ? second : first);
  openSide(1, isSwapped ? first : second);
}

function openSide(side: Side, file: File): void {
  readFile(file, (text) => replaceSide(side, file.name, text));
}

/** If that cannot be told, the file is opened as IR, which says what is wrong. */
async function isLog(file: File): Promise<boolean> {
  try {
    const start = file.slice(0, sniffedBytes);
    if (isBinary(file.name, new Uint8Array(await start.arrayBuffer()))) return false;
    return mode.value === "log" || (await engine().call("isLog", [await readText(start)]));
  } catch {
    return false;
  }
}
