// What a tab remembers through a reload.

import { newId } from "./draft";

interface Memory {
  id: string;
  /** A page is showing. A tab that starts with this set is a duplicate of that page's. */
  isOpen: boolean;
  /** The draft that it showed last. */
  last?: string;
  /** The same, not counting edits to a link. */
  own?: string;
}

const key = "passlens.tab";

export class Tab {
  private memory: Memory;

  constructor() {
    const found = recall();
    this.memory = { ...found, id: found && !found.isOpen ? found.id : newId(), isOpen: true };
    this.remember({});
    addEventListener("pagehide", () => this.remember({ isOpen: false }));
    addEventListener("pageshow", () => this.remember({ isOpen: true }));
  }

  get id(): string {
    return this.memory.id;
  }

  get last(): string | undefined {
    return this.memory.last;
  }

  get beforeLink(): string | undefined {
    return this.memory.own;
  }

  remember(changes: Partial<Memory>): void {
    this.memory = { ...this.memory, ...changes };
    try {
      sessionStorage.setItem(key, JSON.stringify(this.memory));
    } catch {
      // After a reload it is then a new tab, which copies the draft that its history entry names.
    }
  }
}

function recall(): Memory | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(key) ?? "null") as Memory | null) ?? undefined;
  } catch {
    return undefined;
  }
}
