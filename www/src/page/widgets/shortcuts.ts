import { useEffect } from "preact/hooks";
import type { UndoHistory } from "../../editor/undo";

const textFields = "input:not([type=checkbox]), textarea, select, [contenteditable], .popover";

/** Single keys that work anywhere on the page, except where they would be typed. */
export function useShortcuts(
  actions: Partial<Record<string, (event: KeyboardEvent) => void>>,
): void {
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      // Many keyboards make brackets with AltGr, which Windows reports as Ctrl and Alt.
      if (event.metaKey || (event.ctrlKey && !event.altKey)) return;
      if (!(event.target as Element).closest(textFields)) actions[event.key]?.(event);
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}

/** Undo and redo, except in a field, which has its own. A log's paste box never holds anything. */
export function useUndoKeys(history: UndoHistory): void {
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      if (!(event.metaKey || event.ctrlKey) || event.altKey) return;
      const [key, target] = [event.key.toLowerCase(), event.target as Element];
      if (key !== "z" && (key !== "y" || event.metaKey)) return;
      if (target.closest(textFields) && !target.matches(".log-target")) return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) history.redo();
      else history.undo();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [history]);
}
