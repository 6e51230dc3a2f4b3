// The links that Share offers.

import type { Range } from "../../engine/protocol";
import { LinkError } from "../../sharing/link";
import type { State } from "../../sharing/state";
import { logFrom, toLink } from "../../sharing/work";
import type { Work } from "../../sharing/work";
import { clangLanguage } from "./compilation";
import {
  awaitsClang,
  compiled,
  engines,
  functionName,
  logSummary,
  seconds,
  subject,
} from "./controller";
import { editedWork } from "./persistence";

export interface Offer {
  /** Nothing means all of the input. */
  part?: "function" | "step";
  fragment: string;
}

/** A link to what is on screen or, of a log that is too large for one, to the parts that fit. */
export function offerLinks(): Promise<Offer[]> {
  return offersOf(editedWork());
}

/** A frame has no clang, so it gets what clang has made. Nothing if the link will do. */
export async function offerFrame(): Promise<Offer[] | undefined> {
  const [{ state }, { ir, logs, file }] = [editedWork(), compiled.value];
  if (!clangLanguage.value) return undefined;
  if (awaitsClang.value) return [];
  const made = { ...state, sourceFiles: file ? [file] : [] };
  if (state.mode === "passes" && ir)
    return offersOf({ state: { ...made, text: ir }, log: undefined });
  return state.mode === "llvm" && logs
    ? offersOf({ state: { ...made, mode: "log" }, log: logs[0] })
    : [];
}

async function offersOf({ state, ...logs }: Work): Promise<Offer[]> {
  const name = functionName.value;
  const work = { state: { ...state, function: name }, ...logs };
  const across = subject.value?.range;
  const asTexts = async (name: string, across: Range): Promise<Offer[]> => [
    { part: "step", fragment: await toLink(await acrossAsTexts(work, name, across)) },
  ];
  // A log's second run is the later one, and the run before a toggle is not.
  if (state.mode === "log" && name !== undefined && across?.against?.earlier)
    return asTexts(name, across);
  try {
    return [{ fragment: await toLink(work) }];
  } catch (error) {
    if (!(error instanceof LinkError) || state.mode !== "log" || name === undefined) throw error;
    const offers: Offer[] = [];
    const offer = async (part: Offer["part"], smaller: Work | undefined) => {
      const fragment = smaller && (await toLink(smaller).catch(() => undefined));
      if (fragment) offers.push({ part, fragment });
    };
    if (across?.against) return asTexts(name, across);
    const all = { from: 0, to: logSummary.value?.steps ?? 0 };
    await offer("function", await asExcerpt(work, name, all));
    if (state.range) {
      const step = await asExcerpt(work, name, state.range);
      await offer("step", step ?? (await asTwoTexts(work, name, state.range)));
    }
    if (offers.length === 0) throw error;
    return offers;
  }
}

/** The log of one function over some steps, which opens on the steps that were chosen. */
async function asExcerpt({ state, log }: Work, name: string, steps: Range) {
  const excerpt = await engines.log.call("excerpt", [name, steps]);
  if (!excerpt) return undefined;
  const position = (at: number) => excerpt.steps.filter((step) => step < at).length;
  const range = state.range && { from: position(state.range.from), to: position(state.range.to) };
  // It holds only changes, so a step without one is not in it.
  if (range && range.from === range.to && steps === state.range) return undefined;
  return {
    state: {
      ...state,
      function: undefined,
      range: range && range.from < range.to ? range : undefined,
    },
    log: logFrom(`Part of ${log?.name ?? "a log"}`, excerpt.text),
  };
}

/** For what has no excerpt, such as SPIR-V, whose functions cannot be read without their module. */
async function asTwoTexts({ state }: Work, name: string, { from, to }: Range) {
  const print = (position: number) => engines.log.call("printReadable", [name, position]);
  const [before, after] = [await print(from), await print(to)];
  if (before === undefined || after === undefined) return undefined;
  return comparison(state, [before, after]);
}

/** For a comparison with another function, or with a second run. */
async function acrossAsTexts({ state }: Work, name: string, { from, to, against }: Range) {
  const [session, other] = [against?.second ? seconds.log : engines.log, against?.function ?? name];
  const before = await engines.log.call("printReadable", [name, against?.second ? from : to]);
  const after = await session.call("printReadable", [other, to]);
  const names = { function: name, against: other === name ? undefined : other };
  const texts: [string, string] = [before ?? "", after ?? ""];
  if (against?.earlier) texts.reverse();
  return comparison({ ...state, ...names }, texts);
}

function comparison(state: State, compared: [string, string]): Work {
  const place = { range: undefined, positions: undefined };
  return { state: { ...state, ...place, mode: "compare", compared }, log: undefined };
}
