// What clang prints: its messages, and its log with the passes that can be disabled.

import type { Note } from "../engine/protocol";

const gate = /^OptDisable: (NOT )?running pass (\S+) on (.*)/;
const banner = /^\*\*\* IR (?:Dump After|Pass) (\S+)/;
const message = /^(?:(.*?):(\d+):(\d+): |clang(?:\+\+)?: )?(?:fatal )?(error|warning): (.*)/;
const mostNotes = 200;

export interface PassLog {
  text: string;
  /** For each pass that can be disabled, by its name in the log, its name in a pipeline. */
  names: Map<string, string>;
}

/** A disabled pass keeps its place, as a step that changed nothing. */
export function passLog(printed: string): PassLog {
  const [lines, names] = [[] as string[], new Map<string, string>()];
  let announced: string | undefined;
  for (const line of printed.split("\n")) {
    const [, isOff, name, unit] = gate.exec(line) ?? [];
    if (name === undefined) lines.push(line);
    else if (isOff) {
      lines.push(`*** IR Dump After ${name} on ${unit ?? ""} omitted because no change ***`);
      names.set(name, name);
    } else announced = name;

    const pass = banner.exec(line)?.[1];
    if (pass === undefined) continue;
    // A template is a manager or an analysis. The first banner within a wrapper is one, too.
    if (announced && !pass.includes("<")) names.set(pass, announced);
    announced = undefined;
  }
  return { text: lines.join("\n"), names };
}

/** Errors first. One in a header stands on the line of the text that led there. */
export function notesIn(printed: string, file: string, text: string): Note[] {
  const [said, notes] = [printed.split("\n"), [] as Note[]];
  const ownPlace = new RegExp(String.raw`^(?:In file included from )?${file}:(\d+):(\d*)`);
  const placeIn = (lines: string[]) => lines.map((line) => ownPlace.exec(line)).find(Boolean);
  for (const [index, line] of said.entries()) {
    const [, named, , , severity, words = ""] = message.exec(line) ?? [];
    if (severity !== "error" && severity !== "warning") continue;
    // A block of the log may be called so.
    if (named === undefined && /^\s*(;|$)/.test(words)) continue;
    const [earlier, later] = [
      said.slice(Math.max(0, index - 40), index),
      said.slice(index, index + 80),
    ];
    const place = named === undefined ? undefined : (placeIn(later) ?? placeIn(earlier.reverse()));
    const where =
      named === undefined || named === file ? "" : `in ${named.split("/").at(-1) ?? ""}: `;
    notes.push({
      severity,
      message: where + words,
      ...locate(text, Number(place?.[1] ?? 1), Number(place?.[2]) || 1),
    });
    if (notes.length === mostNotes) break;
  }
  return notes.sort((a, b) => a.severity.localeCompare(b.severity));
}

/** clang counts columns in bytes. The word that starts there is underlined. */
function locate(
  text: string,
  line: number,
  byteColumn: number,
): Pick<Note, "span" | "line" | "column"> {
  const lines = text.split("\n", line);
  const last = lines.pop() ?? "";
  const before = new TextDecoder().decode(
    new TextEncoder().encode(last).subarray(0, byteColumn - 1),
  );
  const from = lines.reduce((sum, each) => sum + each.length + 1, before.length);
  const word = /^(?:[\w%@.]+|\S)/.exec(last.slice(before.length))?.[0] ?? "";
  return { span: { from, to: from + word.length }, line, column: before.length + 1 };
}
