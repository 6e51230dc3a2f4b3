// The two drafts that release 0.1 kept: the user's own, and one for the latest link.

import { completeState } from "../sharing/state";
import type { Log } from "../sharing/work";
import type { Database } from "./database";
import { digest } from "./draft";
import type { Draft } from "./draft";

export interface OldDraft {
  draft: Draft;
  /** The entries to remove once the draft is stored anew. */
  keys: string[];
}

type Entries = [{ link?: string; state: unknown }?, { link?: string; log: Log }?];

export async function readOldDrafts(database: Database): Promise<OldDraft[]> {
  const now = Date.now();
  // The user's own is the later one, since it is what that release would open.
  const results = await Promise.allSettled([
    read(database, "v1.from-link", now - 1),
    read(database, "v1.own", now),
  ]);
  return results.flatMap((result) => (result.status === "fulfilled" && result.value) || []);
}

async function read(database: Database, key: string, time: number): Promise<OldDraft | undefined> {
  const keys = [key, `${key}.log`];
  const [stored, storedLog] = (await database.entries(keys)) as Entries;
  if (!stored) return undefined;
  const log = storedLog?.link === stored.link ? storedLog?.log : undefined;
  const draft: Draft = {
    // Tabs that start together all read it, and must not make a draft each.
    id: digest(JSON.stringify([stored, log?.name, log?.blob.size])),
    tab: "",
    isCopy: false,
    edited: time,
    used: time,
    revised: time,
    link: stored.link && digest(stored.link),
    work: { state: completeState(stored.state), log },
  };
  return { draft, keys };
}
