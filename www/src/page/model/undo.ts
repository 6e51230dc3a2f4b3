// What can be undone outside the editors. Each mode has its own steps, so that none is out of sight.

import { signal } from "@preact/signals";
import { UndoHistory } from "../../editor/undo";

function newHistory() {
  const next = signal<string>();
  return { next, steps: new UndoHistory((label) => (next.value = label)) };
}

const passes = newHistory();

/** Our passes and LLVM's share an editor. */
export const undo = { passes, llvm: passes, compare: newHistory(), log: newHistory() };
