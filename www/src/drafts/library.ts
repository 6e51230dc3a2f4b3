// All drafts of this browser: those that are stored, and those that are still only in memory.

import { Database } from "./database";
import type { StoredDraft } from "./database";
import { outlineOf } from "./draft";
import type { Draft, Outline } from "./draft";
import { readOldDrafts } from "./first-release";
import * as journal from "./journal";

const mostDrafts = 100;
const mostCopies = 50;
const mostBytes = 512 << 20;
const retryMilliseconds = 5000;

export class Library {
  /** Whether the last attempt to store failed. */
  isFailing = false;
  /** The drafts that had to make room, until the user has been told. */
  evicted: Draft[] = [];
  /** The id of the draft on screen, which is never removed. */
  inUse: string | undefined;

  private readonly database = new Database();
  private readonly unsaved = new Map<string, Draft>();
  /** For a draft of the first release, the entries that it came from. */
  private readonly oldKeys = new Map<string, string[]>();
  private isSaving = false;
  private retry: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly onChange: () => void) {}

  /** Takes in what other pages left unsaved. Gives the drafts that came from the first release. */
  async recover(): Promise<Draft[]> {
    const old = await readOldDrafts(this.database);
    for (const { draft, keys } of old) this.oldKeys.set(draft.id, keys);
    const migrated = old.map(({ draft }) => draft);
    for (const draft of [...migrated, ...(await journal.recover(this.database))]) this.put(draft);
    return migrated;
  }

  /** The latest is first. */
  async list(): Promise<Outline[]> {
    const unsaved = [...this.unsaved.values()].map(outlineOf);
    const all = [...unsaved, ...(await this.database.list().catch(() => []))];
    all.sort((a, b) => a.revised - b.revised);
    return [...new Map(all.map((outline) => [outline.id, outline])).values()].sort(latestFirst);
  }

  async get(id: string): Promise<Draft | undefined> {
    const unsaved = this.unsaved.get(id);
    const stored = await this.database.read(id).catch(() => undefined);
    return unsaved && unsaved.revised >= (stored?.revised ?? 0) ? unsaved : stored;
  }

  put(draft: Draft): void {
    if (draft.revised < (this.unsaved.get(draft.id)?.revised ?? 0)) return;
    this.unsaved.set(draft.id, draft);
    void this.save();
  }

  async remove(id: string): Promise<void> {
    this.unsaved.delete(id);
    journal.forget(id);
    await this.database.remove([id], journal.bases).catch(() => undefined);
    this.onChange();
  }

  /** The work of a tab that is not in the database. */
  unsavedWork(tab: string): Draft[] {
    return [...this.unsaved.values()].filter((draft) => draft.tab === tab && !draft.isCopy);
  }

  /** Keeps what is unsaved without waiting, for a page that is being left. Whether all work is safe. */
  rescue(tab: string): boolean {
    let isSafe = true;
    for (const draft of this.unsaved.values()) {
      if (draft.tab !== tab || (draft.isCopy && this.isFailing)) continue;
      const isKept = journal.record(draft, this.database.latestInputs);
      if (!isKept && !draft.isCopy) isSafe = false;
    }
    return isSafe;
  }

  private async save(): Promise<void> {
    if (this.isSaving) return;
    this.isSaving = true;
    clearTimeout(this.retry);
    const failed = new Set<Draft>();
    const waiting = () => [...this.unsaved.values()].filter((draft) => !failed.has(draft));
    while (waiting().length > 0) {
      for (const draft of waiting()) await this.write(draft).catch(() => failed.add(draft));
      await this.makeRoom().catch(() => undefined);
      this.isFailing = [...this.unsaved.values()].some(
        (draft) => failed.has(draft) || this.isFailing,
      );
      this.onChange();
    }
    this.isSaving = false;
    if (this.isFailing) this.retry = setTimeout(() => void this.save(), retryMilliseconds);
  }

  private async write(draft: Draft): Promise<void> {
    // It may have been removed, or overtaken, while another was written.
    if (this.unsaved.get(draft.id) !== draft) return;
    await this.database.write(draft);
    if (this.unsaved.get(draft.id) === draft) this.unsaved.delete(draft.id);
    journal.forget(draft.id, draft.revised);
    const oldKeys = this.oldKeys.get(draft.id);
    if (oldKeys) await this.database.removeEntries(oldKeys);
    this.oldKeys.delete(draft.id);
  }

  private async makeRoom(): Promise<void> {
    const ids: string[] = [];
    for (const { id, isCopy } of surplus(await this.database.list(), this.inUse)) {
      // Drafts are evicted only while the tab is visible, so that the notice is seen.
      if (!isCopy && document.hidden) continue;
      const draft = isCopy ? undefined : await this.database.read(id);
      if (draft) this.evicted = [...this.evicted, draft];
      ids.push(id);
    }
    await this.database.remove(ids, journal.bases);
  }
}

function latestFirst(a: Outline, b: Outline): number {
  return b.used - a.used || b.revised - a.revised;
}

/** What is past the limits. Work has the first claim to the room, and new work before old. */
function surplus(all: StoredDraft[], inUse: string | undefined): StoredDraft[] {
  const drafts = all.filter(({ isCopy }) => !isCopy).sort(latestFirst);
  const copies = all.filter(({ isCopy }) => isCopy).sort((a, b) => b.revised - a.revised);
  const counted = new Set<string>();
  let bytes = 0;
  const fits = ({ inputs }: StoredDraft) => {
    const fresh = inputs.filter(({ key }) => !counted.has(key));
    const size = fresh.reduce((sum, input) => sum + input.size, 0);
    if (bytes + size > mostBytes) return false;
    bytes += size;
    for (const { key } of fresh) counted.add(key);
    return true;
  };
  return [
    ...drafts.filter((draft, index) => index >= mostDrafts || !fits(draft)),
    ...copies.filter((copy, index) => index >= mostCopies || !fits(copy)),
  ].filter(({ id }) => id !== inUse);
}
