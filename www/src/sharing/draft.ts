// The state that a reload brings back. It is kept in IndexedDB, since a text may have many megabytes.
//
// Work that began with a link is kept apart, so that opening one never replaces the user's own draft.

import { createStore, get, set } from "idb-keyval";
import { completeState, formatVersion } from "./state";
import type { State } from "./state";

interface Stored {
  /** The fragment that the work began with. */
  link: string | undefined;
  state: unknown;
}

export interface Log {
  name: string;
  blob: Blob;
}

/** A larger log came from a file, which the user still has. */
export const mostLogBytes = 32 << 20;

const store = createStore("passlens", "drafts");
const key = (link: string | undefined) => `v${formatVersion}.${link ? "from-link" : "own"}`;

/** A browser that blocks storage has no draft. */
export async function loadDraft(link: string | undefined): Promise<State | undefined> {
  try {
    const stored = await get<Stored>(key(link), store);
    return stored && stored.link === link ? completeState(stored.state) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether it was saved. */
export function saveDraft(link: string | undefined, state: State): Promise<boolean> {
  return save(key(link), { link, state } satisfies Stored);
}

/** A log is stored on its own, so that it is not written again with every click. */
export function saveLog(link: string | undefined, log: Log | undefined): Promise<boolean> {
  return save(`${key(link)}.log`, log && log.blob.size <= mostLogBytes ? { link, log } : undefined);
}

export async function loadLog(link: string | undefined): Promise<Log | undefined> {
  const stored = await get<{ link?: string; log: Log }>(`${key(link)}.log`, store).catch(
    () => undefined,
  );
  return stored?.link === link ? stored?.log : undefined;
}

async function save(name: string, value: unknown): Promise<boolean> {
  try {
    await set(name, value, store);
    return true;
  } catch {
    return false;
  }
}
