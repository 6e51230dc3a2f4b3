// What the database does not have yet when a page is left. A write to IndexedDB may die with the
// page, and one to localStorage cannot. It has room for little, so an entry holds only the part of
// each text that differs from a stored one.

import type { Database, StoredInput } from "./database";
import { assemble, inputsOf, outlineOf } from "./draft";
import type { Draft, Outline } from "./draft";

/** The stored input `base`, with `text` between its first `head` and last `tail` characters. */
interface Patch {
  base?: string;
  head: number;
  tail: number;
  text: string;
}

interface Entry extends Outline {
  patches: Patch[];
}

const prefix = "passlens.unsaved.";

/** Whether all of the draft is now safe. */
export function record(draft: Draft, stored: StoredInput[]): boolean {
  const patches = inputsOf(draft.work).map((input, index) => patchOf(input, stored[index]));
  const entry: Entry = {
    ...outlineOf(draft),
    patches: patches.map((patch) => patch ?? { head: 0, tail: 0, text: "" }),
  };
  try {
    localStorage.setItem(prefix + draft.id, JSON.stringify(entry));
    return !patches.includes(undefined);
  } catch {
    return false;
  }
}

/** Drops a draft's entry, unless that is later than `revised`. */
export function forget(id: string, revised = Infinity): void {
  const entry = entries().find((each) => each.id === id);
  if (entry && entry.revised <= revised) localStorage.removeItem(prefix + id);
}

/** The drafts that pages left behind. One whose base cannot be read now stays for later. */
export async function recover(database: Database): Promise<Draft[]> {
  const apply = async ({ base, head, tail, text }: Patch) => {
    if (base === undefined) return text;
    const old = await database.entry<string | Blob>(base);
    if (old === undefined) throw new Error("The stored input is gone.");
    return old instanceof Blob ? old : old.slice(0, head) + text + old.slice(old.length - tail);
  };
  const results = await Promise.allSettled(
    entries().map(async (entry) => assemble(entry, await Promise.all(entry.patches.map(apply)))),
  );
  return results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
}

/** The stored inputs that entries rest on. */
export function bases(): string[] {
  return entries().flatMap(({ patches }) => patches.flatMap(({ base }) => base ?? []));
}

function entries(): Entry[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.map((key) => JSON.parse(localStorage.getItem(key) ?? "") as Entry);
  } catch {
    return [];
  }
}

/** There is none for a log that is not stored, since a blob cannot be read at once. */
function patchOf(input: string | Blob, stored: StoredInput | undefined): Patch | undefined {
  if (input instanceof Blob) {
    return input === stored?.value ? { base: stored.key, head: 0, tail: 0, text: "" } : undefined;
  }
  if (typeof stored?.value !== "string") return { head: 0, tail: 0, text: input };
  const old = stored.value;
  const shortest = Math.min(old.length, input.length);
  let [head, tail] = [old === input ? shortest : 0, 0];
  while (head < shortest && old.charCodeAt(head) === input.charCodeAt(head)) head++;
  const fromEnd = (text: string) => text.charCodeAt(text.length - 1 - tail);
  while (head + tail < shortest && fromEnd(old) === fromEnd(input)) tail++;
  return { base: stored.key, head, tail, text: input.slice(head, input.length - tail) };
}
