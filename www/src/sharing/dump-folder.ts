// The folder that `opt -ir-dump-directory` writes, as one log.

import type { Log } from "../drafts/draft";

/** As in `12-209bcbd71f3c566b-module-GlobalDCEPass-after.ll`. */
const dumpName = /^\d+-.+-(before|after|invalidated)\.ll$/;

export interface Dropped {
  files: File[];
  /** The name of the folder that they are in, if it was given whole. */
  folder?: string;
}

export function isDump(file: File): boolean {
  return dumpName.test(file.name);
}

/** Each dump follows a line with its file's name, in the order in which the passes ran. */
export function joinDumps(name: string, dumps: File[]): Log {
  const number = (file: File) => parseInt(file.name);
  const side = (file: File) => (file.name.endsWith("-before.ll") ? 0 : 1);
  const parts = dumps
    .toSorted((a, b) => number(a) - number(b) || side(a) - side(b) || a.name.localeCompare(b.name))
    .flatMap((file) => [`; *** IR Dump File ${file.name} ***\n`, file, "\n"]);
  return { name, blob: new Blob(parts) };
}

/** It must be called during the drop, after which the browser empties `transfer`. */
export async function readDrop(transfer: DataTransfer): Promise<Dropped> {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  const folder = entries.find((entry) => entry?.isDirectory) as
    FileSystemDirectoryEntry | undefined;
  if (!folder) return { files: [...transfer.files] };
  return { folder: folder.name, files: await filesIn(folder) };
}

/** A folder picker also gives the files of inner folders, which are those of other runs. */
export function readPickedFolder(files: File[]): Dropped {
  const path = (file: File) => file.webkitRelativePath.split("/");
  const folder = files[0] ? path(files[0])[0] : undefined;
  return { folder: folder ?? "The folder", files: files.filter((file) => path(file).length <= 2) };
}

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const [reader, entries] = [folder.createReader(), [] as FileSystemEntry[]];
  // Each call gives about a hundred.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (more.length === 0) break;
    entries.push(...more);
  }
  const files = entries.filter((entry) => entry.isFile) as FileSystemFileEntry[];
  return Promise.all(files.map((entry) => new Promise<File>((...ends) => entry.file(...ends))));
}
