// Drafts in IndexedDB. Each input is an entry of its own that never changes, so a click does not
// write megabytes again, and copies of a draft share their inputs.

import { createStore, delMany, get, getMany, promisifyRequest } from "idb-keyval";
import type { UseStore } from "idb-keyval";
import { assemble, inputsOf, newId, outlineOf } from "./draft";
import type { Draft, Outline } from "./draft";

export interface StoredDraft extends Outline {
  inputs: { key: string; size: number }[];
}

export interface StoredInput {
  key: string;
  value: string | Blob;
}

/** Some browsers neither open the database nor refuse to. */
const openingMilliseconds = 5000;

const draftKey = (id: string) => `draft.${id}`;
const keysOf = (kind: "draft" | "input") => IDBKeyRange.bound(`${kind}.`, `${kind}/`);

/** Every method rejects if storage is denied or full. */
export class Database {
  /** The inputs of the draft that was last read or written. */
  latestInputs: StoredInput[] = [];
  private readonly connect = createStore("passlens", "drafts");
  private opening: Promise<unknown> | undefined;
  private isOpen = false;

  list(): Promise<StoredDraft[]> {
    return this.store("readonly", allDrafts);
  }

  async read(id: string): Promise<Draft | undefined> {
    const found = await this.store("readonly", async (store) => {
      const stored = await request<StoredDraft | undefined>(store.get(draftKey(id)));
      if (!stored) return undefined;
      const read = async (key: string) => ({
        key,
        value: await request<string | Blob>(store.get(key)),
      });
      return { stored, inputs: await Promise.all(stored.inputs.map(({ key }) => read(key))) };
    });
    if (!found) return undefined;
    this.latestInputs = found.inputs;
    const values = found.inputs.map(({ value }) => value);
    return assemble(found.stored, values);
  }

  /** It does nothing if a later version is there. */
  async write(draft: Draft): Promise<void> {
    const inputs = inputsOf(draft.work).map((value) => {
      const known = this.latestInputs.find((input) => input.value === value);
      return known ?? { key: `input.${newId()}`, value };
    });
    const sizes = inputs.map(({ key, value }) => {
      return { key, size: value instanceof Blob ? value.size : value.length };
    });
    await this.change(async (store) => {
      const old = await request<StoredDraft | undefined>(store.get(draftKey(draft.id)));
      if (old && old.revised > draft.revised) return;
      for (const { key, value } of inputs) {
        if ((await request(store.getKey(key))) === undefined) store.put(value, key);
      }
      store.put({ ...outlineOf(draft), inputs: sizes } satisfies StoredDraft, draftKey(draft.id));
    });
    this.latestInputs = inputs;
  }

  /** Removes these drafts, and every input that is neither in a draft nor among `needed`. */
  remove(ids: string[], needed: () => string[]): Promise<void> {
    return this.change(async (store) => {
      for (const id of ids) store.delete(draftKey(id));
      const inUse = (await allDrafts(store)).flatMap(({ inputs }) => inputs.map(({ key }) => key));
      const kept = new Set([...inUse, ...needed()]);
      for (const key of await request<string[]>(store.getAllKeys(keysOf("input")))) {
        if (!kept.has(key)) store.delete(key);
      }
    });
  }

  entry<T>(key: string): Promise<T | undefined> {
    return get<T>(key, this.store);
  }

  entries(keys: string[]): Promise<unknown[]> {
    return getMany(keys, this.store);
  }

  removeEntries(keys: string[]): Promise<void> {
    return delMany(keys, this.store);
  }

  /** All of it happens, or none. */
  private change(work: (store: IDBObjectStore) => Promise<void>): Promise<void> {
    return this.store("readwrite", async (store) => {
      const undo = (error: unknown) => {
        store.transaction.abort();
        throw error;
      };
      await Promise.all([promisifyRequest(store.transaction), work(store).catch(undo)]);
    });
  }

  private readonly store: UseStore = async (mode, work) => {
    if (!this.isOpen) {
      this.opening ??= new Promise((resolve) => setTimeout(resolve, openingMilliseconds));
      const opened = this.connect("readonly", () => (this.isOpen = true));
      const hasOpened = await Promise.race([opened, this.opening]);
      if (!hasOpened) throw new Error("The database does not open.");
    }
    return this.connect(mode, work);
  };
}

function allDrafts(store: IDBObjectStore): Promise<StoredDraft[]> {
  return request(store.getAll(keysOf("draft")));
}

function request<T>(pending: IDBRequest): Promise<T> {
  return promisifyRequest(pending as IDBRequest<T>);
}
