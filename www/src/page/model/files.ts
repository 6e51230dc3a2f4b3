// Where an opened or dropped file goes.

import { isBinary, readText } from "../../sharing/source";
import { openFile, readFile } from "./actions";
import { replaceSide } from "./compare";
import type { Side } from "./compare";
import { chooseMode, compared, mode } from "./input";
import { openLog } from "./log";
import { engine } from "./results";

/** Enough to hold the first dump of a large module, and the banner after it. */
const sniffedBytes = 4 * 2 ** 20;

/** Two files are compared, and a pass log is known by its banners. */
export async function openFiles(files: File[], side?: Side): Promise<void> {
  const [first, second] = files;
  if (!first) return;
  if (second) {
    chooseMode("compare");
    // The older one is the version before.
    const [older, newer] =
      second.lastModified < first.lastModified ? [second, first] : [first, second];
    openSide(0, older);
    openSide(1, newer);
  } else if (await isLog(first)) openLog(first.name, first);
  else if (mode.value === "compare") openSide(side ?? (compared.value[0] ? 1 : 0), first);
  else {
    chooseMode("passes");
    openFile(first);
  }
}

function openSide(side: Side, file: File): void {
  readFile(file, (text) => replaceSide(side, file.name, text));
}

/** If that cannot be told, the file is opened as IR, which says what is wrong. */
async function isLog(file: File): Promise<boolean> {
  try {
    const start = file.slice(0, sniffedBytes);
    if (isBinary(file.name, new Uint8Array(await start.arrayBuffer()))) return false;
    return mode.value === "log" || (await engine.call("isLog", [await readText(start)]));
  } catch {
    return false;
  }
}
