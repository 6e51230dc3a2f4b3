// What can be undone outside the editors. Each mode has its own steps, so that none is out of sight.

import { signal } from "@preact/signals";
import { UndoHistory } from "../../editor/undo";

function newHistory() {
  const next = signal<string>();
  return { next, steps: new UndoHistory((label) => (next.value = label)) };
}

export const undo = { passes: newHistory(), compare: newHistory(), log: newHistory() };
