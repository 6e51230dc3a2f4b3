// What a draft is, and how it is taken apart for storing.

import { download } from "../sharing/files";
import { completeState } from "../sharing/state";
import type { State } from "../sharing/state";
import { logFrom, mostLogBytes } from "../sharing/work";
import type { Log, Work } from "../sharing/work";

export interface Heading {
  id: string;
  /** The only tab that writes to it. Any other works on a copy. */
  tab: string;
  /** It holds nothing but an example, or what another draft held. Such a one is not listed. */
  isCopy: boolean;
  /** When its input last changed, or 0 if it never has. */
  edited: number;
  /** When it was last edited or asked for. A new tab starts from the latest. */
  used: number;
  /** When anything in it last changed. Of two versions, the later one counts. */
  revised: number;
  /** The digest of the link that it began with. */
  link?: string;
}

export interface Draft extends Heading {
  work: Work;
}

/** The text for passes, the texts before and after, and both logs. */
export type Inputs = (string | Blob)[];

/** A draft without its inputs. */
export interface Outline extends Heading {
  choices: State;
  logName: string | undefined;
  secondLogName?: string | undefined;
  label: string;
}

export function outlineOf({ work, ...heading }: Draft): Outline {
  const choices: State = { ...work.state, text: "", compared: ["", ""], log: undefined };
  const names = { logName: work.log?.name, secondLogName: work.secondLog?.name };
  return { ...heading, choices, ...names, label: labelOf(work) };
}

export function inputsOf({ state, log, secondLog }: Work): Inputs {
  const kept = (one?: Log) => (one && one.blob.size <= mostLogBytes ? (one.text ?? one.blob) : "");
  return [state.text, ...state.compared, kept(log), kept(secondLog)];
}

export function assemble(outline: Outline, [text, before, after, content, second]: Inputs): Draft {
  const { id, tab, isCopy, edited, used, revised, link, choices, logName = "" } = outline;
  const state = completeState({ ...choices, text, compared: [before, after] });
  const log = content ? logFrom(logName, content) : undefined;
  const secondLog = log && second ? logFrom(outline.secondLogName ?? "", second) : undefined;
  return { id, tab, isCopy, edited, used, revised, link, work: { state, log, secondLog } };
}

/** Whether the two differ in no more than where the user is looking. */
export function isSameInput(first: Work, second: Work): boolean {
  const calls = (state: State) => {
    const all = { ...state.bookmarks, [state.mode]: state };
    return [all.passes?.call, all.compare?.call];
  };
  const parts = ({ state, log, secondLog }: Work) => [
    ...[state.text, ...state.compared, log?.blob, secondLog?.blob, state.secondPasses],
    JSON.stringify([state.passes, state.unticked, state.options, state.clang, calls(state)]),
  ];
  const others = parts(second);
  return parts(first).every((part, index) => part === others[index]);
}

/** Saves the inputs as one file, each under a comment that says what it is. */
export function downloadDrafts(drafts: Draft[]): void {
  const parts = drafts.flatMap(({ work: { state, log, secondLog } }) => {
    const sections = [
      [`-passes=${state.passes}`, state.text],
      ["Before", state.compared[0]],
      ["After", state.compared[1]],
      [log?.name, log?.blob],
      [secondLog?.name, secondLog?.blob],
    ] as const;
    return sections.flatMap(([name, input]) => (input ? [`; ${name}\n`, input, "\n"] : []));
  });
  download("passlens-draft.txt", new Blob(parts));
}

/** `crypto.randomUUID` is missing from a site that is served without TLS. */
export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join("");
}

/** FNV-1a. It only has to tell apart what one user has opened. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}

export function labelOf({ state, log }: Work): string {
  if (state.mode === "log" && log) return log.name;
  const compared = state.compared.find(Boolean);
  if (state.mode === "compare" && compared) return `${firstName(compared)}, before and after`;
  return state.title || firstName(state.text);
}

/** The first function or, in what is no LLVM IR, the first words. */
function firstName(text: string): string {
  const start = text.slice(0, 100_000);
  const name = /^define [^@\n]*(@[^(\n]+)/m.exec(start)?.[1] ?? /\S.*/.exec(start)?.[0];
  return name?.slice(0, 80) ?? "Empty";
}
