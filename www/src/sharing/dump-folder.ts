// The folder that `opt -ir-dump-directory` writes, as one log.

import type { Engine } from "../engine/client";
import type { Log } from "./work";

export interface Dropped {
  files: File[];
  /** The name of the folder that they are in, if it was given whole. */
  folder?: string;
}

/** The files that are named as dumps are, in the order in which the passes ran. */
export async function findDumps(engine: Engine, files: File[]): Promise<File[]> {
  const order = await engine.call("dumpOrder", [files.map(({ name }) => name)]);
  return [...order].flatMap((index) => files[index] ?? []);
}

/** One blob, so that a draft or a link can hold it like any log. */
export async function joinDumps(engine: Engine, name: string, dumps: File[]): Promise<Log> {
  const headings = await engine.call("dumpHeadings", [dumps.map(({ name }) => name)]);
  return { name, blob: new Blob(dumps.flatMap((file, at) => [headings[at] ?? "", file, "\n"])) };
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
