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
export async function saveDraft(link: string | undefined, state: State): Promise<boolean> {
  try {
    await set(key(link), { link, state } satisfies Stored, store);
    return true;
  } catch {
    return false;
  }
}
