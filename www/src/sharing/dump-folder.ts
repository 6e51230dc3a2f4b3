// A folder with one file for each dump, as one log.

import type { Engine } from "../engine/client";
import { readSource } from "./source";
import type { Log } from "./work";

/** MLIR's tools write a folder for each level of operations. */
const deepestFolder = 8;

export interface Dropped {
  /** Those of a folder have their paths within it as their names. */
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
  const parts: BlobPart[] = [];
  for (const [at, file] of dumps.entries()) {
    const isBinary = file.name.endsWith(".wasm");
    // A blob for each, so that the browser may keep the texts of a large module on disk.
    const text = isBinary ? new Blob([await readSource(file.name, file, engine)]) : file;
    parts.push(headings[at] ?? "", text, "\n");
  }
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

export function readPickedFolder(files: File[]): Dropped {
  const path = (file: File) => file.webkitRelativePath.split("/");
  const folder = files[0] ? path(files[0])[0] : undefined;
  return {
    folder: folder ?? "The folder",
    files: files.map((file) => within(path(file).slice(1, -1), file)),
  };
}

function within(folders: string[], file: File): File {
  return new File([file], [...folders, file.name].join("/"), { lastModified: file.lastModified });
}

async function filesIn(folder: FileSystemDirectoryEntry, path: string[] = []): Promise<File[]> {
  const [reader, entries] = [folder.createReader(), [] as FileSystemEntry[]];
  // Each call gives about a hundred.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (more.length === 0) break;
    entries.push(...more);
  }
  const found = entries.map(async (entry) => {
    if (entry.isDirectory) {
      const inner = entry as FileSystemDirectoryEntry;
      return path.length < deepestFolder ? filesIn(inner, [...path, entry.name]) : [];
    }
    const file = new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [within(path, await file)];
  });
  return (await Promise.all(found)).flat();
}
