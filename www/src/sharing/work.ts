// A state together with its log, which may be too large to be a string.

import { fromFragment, LinkError, toFragment } from "./link";
import { readText } from "./source";
import type { State } from "./state";

export interface Log {
  name: string;
  blob: Blob;
  /** The content of a small one. Unlike a blob, it can be saved while the page is being left. */
  text?: string;
}

/** All that is on a page, or in an embedded view. */
export interface Work {
  state: State;
  log: Log | undefined;
  /** That of a second run. */
  secondLog?: Log | undefined;
}

/** A larger log is neither kept in a draft nor tried for a link. */
export const mostLogBytes = 32 << 20;

export function logFrom(name: string, content: string | Blob): Log {
  if (content instanceof Blob) return { name, blob: content };
  return { name, blob: new Blob([content]), text: content };
}

/** A link holds only the mode on screen, so that it gives nothing else away. */
export async function toLink({ state, log, secondLog }: Work): Promise<string> {
  const { text, compared, title, secondPasses, clang, ...choices } = {
    ...state,
    bookmarks: undefined,
  };
  if (choices.mode === "passes" || choices.mode === "llvm") {
    return toFragment({ ...choices, text, title, secondPasses, clang });
  }
  if (choices.mode === "compare") return toFragment({ ...choices, compared });
  if (!log) return toFragment(choices);
  const second: State["secondLog"] = secondLog && [secondLog.name, await contentOf(secondLog)];
  return toFragment({ ...choices, title: log.name, log: await contentOf(log), secondLog: second });
}

export async function fromLink(fragment: string): Promise<Work> {
  const { log, secondLog, ...state } = await fromFragment(fragment);
  return {
    state,
    log: log === undefined ? undefined : logFrom(state.title, log),
    secondLog: secondLog && logFrom(...secondLog),
  };
}

async function contentOf({ blob }: Log): Promise<string> {
  if (blob.size > mostLogBytes) throw new LinkError("This log is too much for a link.");
  return readText(blob).catch(() => {
    throw new LinkError("The log could not be read again.");
  });
}
