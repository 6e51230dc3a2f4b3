import { useEffect } from "preact/hooks";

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
