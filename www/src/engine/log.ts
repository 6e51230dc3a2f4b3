// Streams a pass log to a session.

import { readText } from "../sharing/source";
import type { Log } from "../sharing/work";
import type { Engine } from "./client";
import type { LogSummary } from "./protocol";

/** Each piece takes the engine a few milliseconds. */
const pieceBytes = 2 ** 20;
/** A log up to this size is read at once, like any file. A larger one is streamed, as UTF-8. */
const wholeBytes = 32 * 2 ** 20;

export const unreadable = "the file could not be read; it may have changed since it was opened";

/** `onProgress` gets a number from 0 to 1. */
export async function readLog(
  engine: Engine,
  { blob, text: known }: Log,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<LogSummary> {
  const refuse = (problem: string) => ({
    steps: 0,
    functions: 0,
    notes: [],
    problem,
  });
  onProgress(0);
  const tooLarge = await engine.call("checkLogSize", [blob.size], signal);
  if (tooLarge) return refuse(tooLarge);
  const decoder = new TextDecoder();
  const isWhole = blob.size <= wholeBytes;
  const decode = async (piece: Blob) =>
    isWhole
      ? (known ?? readText(piece))
      : decoder.decode(await piece.arrayBuffer(), { stream: true });
  const size = isWhole ? wholeBytes : pieceBytes;
  for (let start = 0; start < blob.size; start += size) {
    const text = await decode(blob.slice(start, start + size)).catch(() => undefined);
    const problem =
      text === undefined ? unreadable : await engine.call("continueLog", [text], signal);
    if (problem) return refuse(problem);
    onProgress(Math.min(1, (start + size) / blob.size));
  }
  return engine.call("finishLog", [], signal);
}
