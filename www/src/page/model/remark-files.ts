// The `.opt.yaml` that a compiler writes beside its log.

import { readText, SourceError } from "../../sharing/source";
import { mostLogBytes } from "../../sharing/work";
import type { Log } from "../../sharing/work";
import { engines } from "./controller";
import type { Logs } from "./log";

export function isRemarkFile({ name }: File): boolean {
  return /\.ya?ml$/i.test(name);
}

/** Each file goes to the log of its own name, or else to the first. It rejects if one is faulty. */
export async function withRemarks([first, second]: Logs, files: File[]): Promise<Logs> {
  const stem = (name: string) => name.split(".")[0];
  const isOfSecond = ({ name }: File) =>
    stem(name) === stem(second?.name ?? "") && stem(name) !== stem(first.name);
  return [
    await appended(
      first,
      files.filter((file) => !isOfSecond(file)),
    ),
    second && (await appended(second, files.filter(isOfSecond))),
  ];
}

/** The remarks become a part of the log, so that drafts and links hold them too. */
async function appended(log: Log, files: File[]): Promise<Log> {
  if (files.length === 0) return log;
  // A log that is read at once may be UTF-16, and the remarks must be in the same encoding.
  const parts = [log.blob.size <= mostLogBytes ? await readText(log.blob) : log.blob];
  for (const file of files) {
    const tooLarge = await engines.log.call("checkLogSize", [file.size]);
    const text = tooLarge ? "" : await readText(file);
    const problem = tooLarge ?? (await engines.log.call("checkRemarks", [text]));
    if (problem) throw new SourceError(`${file.name} was not opened: ${problem}.`);
    parts.push("\n", text);
  }
  return { name: log.name, blob: new Blob(parts) };
}
