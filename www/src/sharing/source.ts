// The text of a file of IR, which may be a binary of SPIR-V or WebAssembly.

import type { Engine } from "../engine/client";
import { collect } from "./streams";

const [spirvMagic, wasmMagic] = [0x07230203, 0x0061736d];
const gzipMagic = [0x1f, 0x8b];

/** Says what is wrong with a file, in a sentence that names it. */
export class SourceError extends Error {}

/** A binary becomes text. Text may be UTF-8, or UTF-16 with a byte-order mark. */
export async function readSource(name: string, blob: Blob, engine: Engine): Promise<string> {
  const buffer = await blob.arrayBuffer().catch(() => {
    throw new SourceError(`${name} could not be read.`);
  });
  const bytes = new Uint8Array(buffer);
  if (!isBinary(name, bytes)) return readText(blob);
  const { text, problem } = await engine.call("disassemble", [bytes]);
  if (text === undefined) throw new SourceError(`${name}, ${problem ?? ""}.`);
  return text;
}

/** A gzip file becomes what it holds, under its name without `.gz`. Any other stays as it is. */
export async function unpacked(file: File, limit: number): Promise<File> {
  const start = await file
    .slice(0, 2)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  if (new Uint8Array(start).join() !== gzipMagic.join()) return file;
  const content = await collect(
    file.stream().pipeThrough(new DecompressionStream("gzip")),
    limit,
  ).catch(() => {
    throw new SourceError(`${file.name} could not be unpacked. It is damaged, or was cut short.`);
  });
  if (!content)
    throw new SourceError(`${file.name} holds more than the limit of ${limit / 2 ** 20} MiB.`);
  return new File([content], file.name.replace(/\.gz$/i, ""), { lastModified: file.lastModified });
}

/** By its magic number or, where that is damaged, by its name and by not being text. */
export function isBinary(name: string, start: Uint8Array): boolean {
  const word = new DataView(Uint8Array.from([0, 1, 2, 3], (at) => start[at] ?? 0).buffer);
  const [big, little] = [word.getUint32(0), word.getUint32(0, true)];
  if (big === spirvMagic || little === spirvMagic || big === wasmMagic) return true;
  const isText = start.subarray(0, 20).every((byte) => byte > 8);
  return /\.spv$/i.test(name) && !isText;
}

/** Unlike `Blob.text`, this follows a byte-order mark. */
export function readText(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new SourceError("The file could not be read."));
    // Without the type, by which a server could name another encoding.
    reader.readAsText(blob.slice());
  });
}
